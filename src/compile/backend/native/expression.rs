//! Expressions to Cranelift's IR, each computed where it is first needed.
//!
//! Memory safety does not rest on the ranges that the compiler has reasoned out, which hold only where guards do.
//! It rests on `bounds`, which follows from nothing but the widths of variables and the contents of tables.

use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::kernel::Data;
use crate::compile::encoding::Layout;
use crate::compile::ir::{Binary, Carried, Column, Graph, Ints, Node, Op, Range, SMALL};

/// Something that has been computed on every way to the current instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Computation<'a> {
    Node(Node),
    /// A node, made an index into a table that covers this range.
    Index(Node, Range),
    /// Some nodes, stored side by side on the stack.
    Array(&'a [Node]),
}

#[derive(Clone, Copy)]
enum Computed {
    Value(Value),
    Array(StackSlot),
}

pub(super) struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub data: Data,
    pub(super) graph: &'a Graph,
    layout: &'a Layout,
    /// The address of `data.constants`, unless constants are written into the code.
    constants: Option<Value>,
    /// The address of the buffer of template parameters.
    buffer: Value,
    words: Vec<Value>,
    registers: FxHashMap<Node, Variable>,
    computed: FxHashMap<Computation<'a>, Computed>,
    order: Vec<Computation<'a>>,
    bounds: FxHashMap<Node, Range>,
}

impl<'a> Emitter<'a> {
    pub(super) fn new(
        builder: FunctionBuilder<'a>,
        graph: &'a Graph,
        layout: &'a Layout,
        constants: Option<Value>,
        buffer: Value,
    ) -> Self {
        let (data, words, registers, computed, order, bounds) = Default::default();
        Self { builder, data, graph, layout, constants, buffer, words, registers, computed, order, bounds }
    }

    pub(super) fn read_state(&mut self, address: Value) {
        let offsets = (0..self.layout.words()).map(|word| 8 * word as i32);
        self.words =
            offsets.map(|offset| self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset)).collect();
    }

    pub(super) fn assign(&mut self, carried: &[Carried], values: &[Value]) {
        for (carried, &value) in carried.iter().zip(values) {
            let variable = *self.registers.entry(carried.register).or_insert_with(|| self.builder.declare_var(I64));
            self.builder.def_var(variable, value);
        }
    }

    /// How much has been computed so far.
    pub(super) fn computed(&self) -> usize {
        self.order.len()
    }

    pub(super) fn forget_since(&mut self, computed: usize) {
        for key in self.order.drain(computed..) {
            self.computed.remove(&key);
        }
    }

    fn remember(&mut self, key: Computation<'a>, computed: Computed) {
        self.computed.insert(key, computed);
        self.order.push(key);
    }

    fn once(&mut self, key: Computation<'a>, compute: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(&Computed::Value(value)) = self.computed.get(&key) {
            return value;
        }
        let value = compute(self);
        self.remember(key, Computed::Value(value));
        value
    }

    /// Whether computing `roots` from here takes more than `operations`.
    pub(super) fn costs_more(&self, mut roots: Vec<Node>, operations: usize) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(node) = roots.pop().filter(|_| seen.len() <= operations) {
            let is_known = self.graph.value(node).is_some() || self.computed.contains_key(&Computation::Node(node));
            if !is_known && seen.insert(node) {
                roots.extend(self.graph.operands(node));
            }
        }
        seen.len() > operations
    }

    /// Computes now whatever `roots` need that reads no register from `first_register` on.
    pub(super) fn hoist(&mut self, roots: Vec<Node>, first_register: u32) {
        let graph = self.graph;
        let is_invariant = |node: &Node| graph.newest_register(*node) < first_register;
        for node in graph.reachable(roots.iter().copied()).into_iter().filter(|node| !is_invariant(node)) {
            match graph.operands(node) {
                [_, items @ ..] if graph.op(node) == Op::Pick && items.iter().all(is_invariant) => {
                    _ = self.array(items);
                }
                operands => self.compute_all(operands.iter().copied().filter(is_invariant)),
            }
        }
        self.compute_all(roots.into_iter().filter(is_invariant));
    }

    fn compute_all(&mut self, nodes: impl Iterator<Item = Node>) {
        let graph = self.graph;
        nodes.filter(|&node| graph.value(node).is_none()).for_each(|node| _ = self.value(node));
    }

    pub(super) fn constant(&mut self, value: i64) -> Value {
        let Some(address) = self.constants else { return self.builder.ins().iconst(I64, value) };
        self.data.constants.push(value);
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, 8 * (self.data.constants.len() as i32 - 1))
    }

    pub(super) fn value(&mut self, node: Node) -> Value {
        match self.graph.value(node) {
            Some(value) => self.constant(value),
            None => self.once(Computation::Node(node), |this| this.compute(node)),
        }
    }

    /// A condition as a word that is certainly 0 or 1.
    pub(super) fn bit(&mut self, node: Node) -> Value {
        let value = self.value(node);
        if Range::BOOL.covers(self.bounds(node)) { value } else { self.builder.ins().band_imm_s(value, 1) }
    }

    /// A condition to branch or select on. A comparison is made again, so that it fuses with its use.
    pub(super) fn condition(&mut self, node: Node) -> Value {
        let operands = self.graph.operands(node);
        let (comparison, a, b) = match self.graph.op(node) {
            Op::Within(range) => {
                let (x, bounds) = (self.value(operands[0]), self.bounds(operands[0]));
                match range.single() {
                    Some(value) => (IntCC::Equal, x, self.constant(value)),
                    None if range.low <= bounds.low => (IntCC::SignedLessThanOrEqual, x, self.constant(range.high)),
                    None if range.high >= bounds.high => (IntCC::SignedGreaterThanOrEqual, x, self.constant(range.low)),
                    None => {
                        let above = self.plus(x, range.low.wrapping_neg());
                        (IntCC::UnsignedLessThanOrEqual, above, self.constant(range.high.wrapping_sub(range.low)))
                    }
                }
            }
            Op::Binary(Binary::Equal) => (IntCC::Equal, self.value(operands[0]), self.value(operands[1])),
            Op::Binary(Binary::Less) => (IntCC::SignedLessThan, self.value(operands[0]), self.value(operands[1])),
            _ => return self.value(node),
        };
        self.builder.ins().icmp(comparison, a, b)
    }

    /// A range that holds the node's value whatever the state's bits are.
    pub(super) fn bounds(&mut self, node: Node) -> Range {
        if let Some(&bounds) = self.bounds.get(&node) {
            return bounds;
        }
        let bounds = match self.graph.op(node) {
            Op::Variable(_, range) if is_clamped(range) => range,
            Op::Variable(number, _) => Range::of_bits(self.layout.variables[number].width),
            Op::Register(..) | Op::Parameter { .. } => Range::FULL,
            op => {
                let operands: SmallVec<[Range; 4]> =
                    self.graph.operands(node).iter().map(|&x| self.bounds(x)).collect();
                self.graph.range_of(op, &operands)
            }
        };
        self.bounds.insert(node, bounds);
        bounds
    }

    fn compute(&mut self, node: Node) -> Value {
        let operands = self.graph.operands(node);
        match self.graph.op(node) {
            Op::Variable(number, range) => self.variable(number, range),
            Op::Word(word) => self.words[word],
            Op::Register(..) => self.builder.use_var(self.registers[&node]),
            Op::Offset(by) => {
                let x = self.value(operands[0]);
                self.plus(x, by)
            }
            Op::Sum(factors) => self.sum(operands, &factors),
            Op::Masked { keep, flip } => {
                let x = self.value(operands[0]);
                self.masked(x, keep, flip)
            }
            Op::Within(_) | Op::Binary(Binary::Equal | Binary::Less) => {
                let condition = self.condition(node);
                self.builder.ins().uextend(I64, condition)
            }
            op @ (Op::CountOnes | Op::TrailingZeros) => {
                let x = self.value(operands[0]);
                if op == Op::CountOnes { self.builder.ins().popcnt(x) } else { self.builder.ins().ctz(x) }
            }
            Op::Binary(binary) => self.binary(binary, operands[0], operands[1]),
            Op::Select => {
                let (then, otherwise) = (self.value(operands[1]), self.value(operands[2]));
                let condition = self.condition(operands[0]);
                self.builder.ins().select(condition, then, otherwise)
            }
            Op::Load { table, first } => self.load(self.graph.table(table), first, operands[0]),
            Op::Buffer => self.buffer,
            Op::Parameter { start, count, .. } => {
                self.data.buffer_len = self.data.buffer_len.max((start + count) as usize);
                let (address, place) = if let Some(place) = self.graph.value(operands[0]) {
                    (self.buffer, (place as u64).min(u64::from(count) - 1) as u32)
                } else {
                    let index = self.index(operands[0], Range::starting(0, count as usize));
                    (self.address(self.buffer, index, 8), 0)
                };
                self.builder.ins().load(I64, MemFlagsData::trusted(), address, 8 * (start + place) as i32)
            }
            Op::Pick => {
                let array = self.array(&operands[1..]);
                let index = self.index(operands[0], Range::starting(0, operands.len() - 1));
                let array = self.builder.ins().stack_addr(I64, array, 0);
                let address = self.address(array, index, 8);
                self.builder.ins().load(I64, MemFlagsData::trusted(), address, 0)
            }
            Op::Const(_) | Op::Cell(_) | Op::Find(_) => {
                unreachable!("constants are not computed, and the rest is lowered")
            }
        }
    }

    fn variable(&mut self, number: usize, range: Range) -> Value {
        let mut code = None;
        for piece in self.layout.variables[number].pieces() {
            let mut bits = self.words[piece.word];
            if piece.shift > 0 {
                let shift = self.constant(piece.shift.into());
                bits = self.builder.ins().ushr(bits, shift);
            }
            if piece.shift + piece.width < 64 {
                bits = self.masked(bits, Range::of_bits(piece.width as usize).bits(), 0);
            }
            code = Some(code.map_or(bits, |low| {
                let high = self.builder.ins().ishl_imm_u(bits, i64::from(piece.skipped));
                self.builder.ins().bor(low, high)
            }));
        }
        let code = code.unwrap_or_else(|| self.constant(0));
        if is_clamped(range) { self.at_most(code, range.high) } else { code }
    }

    fn at_most(&mut self, x: Value, most: i64) -> Value {
        let most = self.constant(most);
        self.builder.ins().umin(x, most)
    }

    /// The node's distance from the start of `range`, or the last such distance if it is outside.
    fn index(&mut self, node: Node, range: Range) -> Value {
        self.once(Computation::Index(node, range), |this| {
            let x = this.value(node);
            let index = this.plus(x, range.low.wrapping_neg());
            if range.covers(this.bounds(node)) { index } else { this.at_most(index, range.high - range.low) }
        })
    }

    pub(super) fn address(&mut self, array: Value, index: Value, bytes: usize) -> Value {
        let distance = match bytes {
            1 => index,
            _ if bytes.is_power_of_two() => self.builder.ins().ishl_imm_u(index, i64::from(bytes.ilog2())),
            _ => self.builder.ins().imul_imm_s(index, bytes as i64),
        };
        self.builder.ins().iadd(array, distance)
    }

    fn load(&mut self, table: &Arc<Column>, first: i64, index: Node) -> Value {
        let (mut table, mut covered) = (table.clone(), Range::starting(first, table.len()));
        let bounds = self.bounds(index);
        // A small table is lengthened to take any bits that its index may have.
        if !covered.covers(bounds) && bounds.low >= first && bounds.high.abs_diff(first) < 2 * SMALL {
            covered.high = bounds.high;
            table = Column::of_ints((0..covered.len() as usize).map(|at| table.int(at.min(table.len() - 1))));
        }
        let (start, bytes) = match table.ints() {
            Ints::Bytes(bytes) => (bytes.as_ptr() as i64, 1),
            Ints::Narrow(ints) => (ints.as_ptr() as i64, 4),
            Ints::Wide(ints) => (ints.as_ptr() as i64, 8),
        };
        self.data.tables.push(table);
        let (start, index) = if covered.covers(bounds) && bounds != Range::FULL {
            // The constant part of an index that needs no clamp goes into the table's address.
            let (base, by) = self.graph.without_offset(index);
            (start.wrapping_add(by.wrapping_sub(first).wrapping_mul(bytes)), self.value(base))
        } else {
            (start, self.index(index, covered))
        };
        let start = self.constant(start);
        let address = self.address(start, index, bytes as usize);
        let (instruction, flags) = (self.builder.ins(), MemFlagsData::trusted());
        match bytes {
            1 => instruction.uload8(I64, flags, address, 0),
            4 => instruction.sload32(flags, address, 0),
            _ => instruction.load(I64, flags, address, 0),
        }
    }

    fn array(&mut self, items: &'a [Node]) -> StackSlot {
        if let Some(&Computed::Array(slot)) = self.computed.get(&Computation::Array(items)) {
            return slot;
        }
        let size = 8 * items.len() as u32;
        let slot = self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3));
        for (at, &item) in items.iter().enumerate() {
            let value = self.value(item);
            self.builder.ins().stack_store(I64, value, slot, 8 * at as i32);
        }
        self.remember(Computation::Array(items), Computed::Array(slot));
        slot
    }
}

/// A large variable is clamped once as it is read, which spares clamping each index made from it.
fn is_clamped(range: Range) -> bool {
    (SMALL..1 << 32).contains(&range.len())
}
