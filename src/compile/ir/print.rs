//! Statements as a person can read them.

use rustc_hash::FxHashMap;

use super::{Binary, Carried, Graph, Node, Op, Statement, Write};

pub(crate) struct Printer<'a> {
    graph: &'a Graph,
    variables: &'a [String],
    choice: &'a dyn Fn(usize) -> String,
    /// How often each node is used, which decides whether it gets a name, and the names given so far.
    uses: FxHashMap<Node, usize>,
    names: FxHashMap<Node, String>,
    indent: usize,
    lines: Vec<String>,
}

/// An expression longer than this gets a name.
const LONG: usize = 48;

impl<'a> Printer<'a> {
    /// Prints statements in at most about `most` lines.
    pub(crate) fn print(
        graph: &'a Graph,
        variables: &'a [String],
        choice: &'a dyn Fn(usize) -> String,
        statements: &[Statement],
        most: usize,
    ) -> Vec<String> {
        let mut uses = FxHashMap::default();
        let roots = Statement::roots_of(statements);
        let operands = graph.reachable(roots.iter().copied()).into_iter().flat_map(|node| graph.operands(node));
        operands.chain(&roots).for_each(|&node| *uses.entry(node).or_default() += 1);
        let mut printer =
            Self { graph, variables, choice, uses, names: FxHashMap::default(), indent: 0, lines: vec![] };
        for statement in statements {
            if printer.lines.len() <= most {
                printer.statement(statement);
            }
        }
        if printer.lines.len() > most {
            printer.lines.truncate(most);
            printer.lines.push("…".into());
        }
        printer.lines
    }

    fn line(&mut self, text: &str) {
        self.lines.push("  ".repeat(self.indent) + text);
    }

    fn block(&mut self, heading: &str, body: &[Statement], carried: Option<&[Carried]>) {
        self.line(heading);
        self.indent += 1;
        for statement in body {
            self.statement(statement);
        }
        if let Some(carried) = carried {
            let nexts = self.assignments(carried, |each| each.next);
            self.line(&format!("again with {nexts}"));
        }
        self.indent -= 1;
    }

    fn assignments(&mut self, carried: &[Carried], value: fn(&Carried) -> Node) -> String {
        let assignment = |each: &Carried| format!("{} = {}", self.node(each.register), self.bare(value(each)));
        carried.iter().map(assignment).collect::<Vec<_>>().join(", ")
    }

    fn statement(&mut self, statement: &Statement) {
        let line = match statement {
            Statement::Guard(condition) => format!("require {}", self.bare(*condition)),
            Statement::Fail(condition) => format!("fail if {}", self.bare(*condition)),
            Statement::Exit(condition) => format!("leave if {}", self.bare(*condition)),
            Statement::Scope(body) => {
                let heading = match body.last() {
                    Some(Statement::Emit(emit)) => emit.choice.map_or("goal".into(), self.choice),
                    _ => "where".into(),
                };
                return self.block(&(heading + ":"), body, None);
            }
            Statement::Loop(carried, body) => {
                let starts = self.assignments(carried, |each| each.initial);
                return self.block(&format!("loop from {starts}:"), body, Some(carried));
            }
            Statement::Emit(emit) if emit.choice.is_none() => return,
            Statement::Emit(emit) => {
                let mut parts: Vec<String> = emit.writes.iter().map(|write| self.write(write)).collect();
                parts.push(format!("cost {}", self.bare(emit.cost)));
                parts.join("; ")
            }
        };
        self.line(&line);
    }

    fn write(&mut self, write: &Write) -> String {
        let target = match write.count {
            1 => self.variables[write.first].clone(),
            _ => format!("[{}, …][{}]", self.variables[write.first], self.bare(write.index)),
        };
        format!("{target} = {}", self.bare(write.code))
    }

    /// A node's text, without brackets around it.
    fn bare(&mut self, node: Node) -> String {
        without_brackets(&self.node(node)).to_owned()
    }

    fn node(&mut self, node: Node) -> String {
        if let Some(name) = self.names.get(&node) {
            return name.clone();
        }
        let text = self.expression(node);
        if text.len() < if self.uses.get(&node) > Some(&1) { LONG / 2 } else { LONG } || self.graph.op(node).is_leaf() {
            return text;
        }
        let name = format!("t{}", self.names.len() + 1);
        self.line(&format!("let {name} = {}", without_brackets(&text)));
        self.names.insert(node, name.clone());
        name
    }

    fn expression(&mut self, node: Node) -> String {
        let graph = self.graph;
        let operands: Vec<String> = graph.operands(node).iter().map(|&operand| self.node(operand)).collect();
        let x = operands.first().map_or("", String::as_str);
        let are_bools = graph.operands(node).iter().all(|&operand| graph.is_bool(operand));
        match graph.op(node) {
            Op::Const(value) => value.to_string(),
            Op::Variable(number, _) => self.variables[number].clone(),
            Op::Word(word) => format!("word{word}"),
            Op::Buffer => "givens".into(),
            Op::Parameter { start, .. } => format!("givens[{start} + {x}]"),
            Op::Register(number, _) => format!("r{number}"),
            Op::Offset(by) => format!("({x} {} {})", if by < 0 { '-' } else { '+' }, by.unsigned_abs()),
            Op::Sum(factors) => {
                let term =
                    |(x, factor): (&String, i64)| if factor == 1 { x.clone() } else { format!("{factor} * {x}") };
                format!("({})", operands.iter().zip(factors).map(term).collect::<Vec<_>>().join(" + "))
            }
            Op::Masked { keep, flip: 0 } => format!("({x} & {keep:#x})"),
            Op::Masked { keep, flip } => format!("({x} & {keep:#x} ^ {flip:#x})"),
            Op::Within(_) if are_bools => format!("(not {x})"),
            Op::Within(range) if range.len() == 1 => format!("({x} == {})", range.low),
            Op::Within(range) => format!("({x} in {}..={})", range.low, range.high),
            Op::CountOnes => format!("ones({x})"),
            Op::TrailingZeros => format!("lowest_bit({x})"),
            Op::Binary(op) => match sign(op, are_bools) {
                Ok(sign) => format!("({x} {sign} {})", operands[1]),
                Err(name) => format!("{name}({x}, {})", operands[1]),
            },
            Op::Select => format!("({} if {x} else {})", operands[1], operands[2]),
            Op::Load { table, first } => {
                let entries = graph.table(table);
                let index = if first == 0 { x.to_owned() } else { format!("{x} - {first}") };
                match entries.len() {
                    ..=6 => format!("{:?}[{index}]", (0..entries.len()).map(|at| entries.int(at)).collect::<Vec<_>>()),
                    _ => format!("table{table}[{index}]"),
                }
            }
            Op::Cell(number) => format!("grid{number}[{x}, {}]", operands[1]),
            Op::Pick if operands.len() > 5 => format!("[{}, …, {}][{x}]", operands[1], operands[operands.len() - 1]),
            Op::Pick => format!("[{}][{x}]", operands[1..].join(", ")),
            Op::Find(value) => format!("locate([{x}, …], {value})"),
        }
    }
}

fn without_brackets(text: &str) -> &str {
    text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text)
}

/// How an operation is written between its operands, or else before them.
fn sign(op: Binary, on_bools: bool) -> Result<&'static str, &'static str> {
    Ok(match op {
        Binary::And if on_bools => "and",
        Binary::Or if on_bools => "or",
        Binary::Multiply => "*",
        Binary::Divide => "/",
        Binary::Remainder => "%",
        Binary::And => "&",
        Binary::Or => "|",
        Binary::Xor => "^",
        Binary::ShiftLeft => "<<",
        Binary::ShiftRight | Binary::ShiftRightSigned => ">>",
        Binary::Equal => "==",
        Binary::Less => "<",
        Binary::RotateLeft => return Err("rotate"),
        Binary::Min | Binary::MinUnsigned => return Err("min"),
        Binary::Max => return Err("max"),
        Binary::AddOverflows => return Err("sum_overflows"),
        Binary::SubtractOverflows => return Err("difference_overflows"),
        Binary::MultiplyOverflows => return Err("product_overflows"),
    })
}
