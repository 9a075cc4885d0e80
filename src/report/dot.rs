//! A small space in Graphviz's language.

use super::{picture, printable};
use crate::eval::Machine;
use crate::problem::Result;
use crate::solver::Graph;

/// Starts are shaded, and goals have a double border.
pub(crate) fn dot(machine: &mut Machine, graph: &Graph) -> Result<String> {
    let mut lines = vec!["digraph {\n  node [shape=box, fontname=monospace]".into()];
    for (number, node) in graph.nodes.iter().enumerate() {
        let start = if node.is_start { ", style=filled" } else { "" };
        let goal = if node.is_goal { ", peripheries=2" } else { "" };
        lines.push(format!("  {number} [label=\"{}\\l\"{start}{goal}]", escaped(&picture(machine, &node.state)?)));
    }
    for edge in &graph.edges {
        let cost = if edge.cost == 1 { String::new() } else { format!(" ({})", edge.cost) };
        lines.push(format!("  {} -> {} [label=\"{}{cost}\"]", edge.from, edge.to, escaped(&edge.label)));
    }
    Ok(lines.join("\n") + "\n}\n")
}

/// Graphviz reads backslash escapes and HTML entities inside quotes.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l")
}
