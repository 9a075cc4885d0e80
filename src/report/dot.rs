//! A small space in Graphviz's language.

use super::printable;
use crate::solver::Graph;

/// Starts are shaded, and goals have a double border. `pictures` has one for each node.
pub(crate) fn dot(graph: &Graph, pictures: &[String]) -> String {
    let mut text = String::from("digraph {\n  node [shape=box, fontname=monospace]\n");
    for (number, (node, picture)) in graph.nodes.iter().zip(pictures).enumerate() {
        let start = if node.is_start { ", style=filled" } else { "" };
        let goal = if node.is_goal { ", peripheries=2" } else { "" };
        text += &format!("  {number} [label=\"{}\\l\"{start}{goal}]\n", escaped(picture));
    }
    for edge in &graph.edges {
        let cost = if edge.cost == 1 { String::new() } else { format!(" ({})", edge.cost) };
        text += &format!("  {} -> {} [label=\"{}{cost}\"]\n", edge.from, edge.to, escaped(&edge.label));
    }
    text + "}\n"
}

/// Graphviz reads backslash escapes and HTML entities inside quotes.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l")
}
