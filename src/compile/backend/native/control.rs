//! Statements to Cranelift's IR: the loop over the batch, guards, loops and successors.
//!
//! A wrong guess at a branch costs as much as dozens of operations, so a guard is no branch where little follows it:
//! the successor is written anyway, and counted only if the guard held.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, Function, InstBuilder, MemFlagsData, Signature, UserFuncName, Value};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::expression::Emitter;
use super::kernel::{Call, Data};
use crate::compile::encoding::Layout;
use crate::compile::ir::{Binary, Carried, Emit, Graph, Node, Op, Range, SMALL, Statement};

/// Skipping this many operations pays for a branch.
pub(super) fn worth_a_branch(words: usize) -> usize {
    // Operations on a wide state count for more, as its words are unpacked, kept on the stack and stored.
    if words < 3 { 40 } else { 20 }
}

/// A guard this cheap joins those before it, rather than wait behind their branch.
const CHEAP_GUARD: usize = 6;

/// Lowered statements to compile, and what their successors look like.
pub(crate) struct KernelSpec<'a> {
    pub graph: &'a Graph,
    pub layout: &'a Layout,
    pub statements: &'a [Statement],
    /// How many words each `Emit` writes.
    pub words: usize,
    /// Whether each successor's cost is written too.
    pub weighted: bool,
}

impl KernelSpec<'_> {
    /// The most successors that are written between two checks for room.
    pub(super) fn emits(&self) -> usize {
        let rounds = |carried: &_, body: &_| if strikes_out_bits(self.graph, carried, body) { 64 } else { 1 };
        Statement::count_emits(self.statements, &rounds)
    }
}

/// Whether a loop with none inside it clears a bit of a word in each round, and ends when none is left.
fn strikes_out_bits(graph: &Graph, carried: &[Carried], body: &[Statement]) -> bool {
    let (&[Carried { register, next, .. }], Some(&Statement::Exit(ends))) = (carried, body.first()) else {
        return false;
    };
    let is_one_less = |node| graph.without_offset(node) == (register, -1);
    let clears = matches!(graph.operands(next), &[word, less] if word == register && is_one_less(less));
    let is_empty = graph.op(ends) == Op::Within(Range::only(0)) && graph.operand(ends) == register;
    graph.op(next) == Op::Binary(Binary::And) && clears && is_empty && !body.iter().any(Statement::has_loop)
}

/// Whether a loop ends so soon that it need not ask whether the run must stop.
fn is_brief(graph: &Graph, carried: &[Carried], body: &[Statement]) -> bool {
    let counts_to_little = |each: &Carried| {
        graph.without_offset(each.next) == (each.register, 1) && graph.range(each.register).len() <= SMALL
    };
    strikes_out_bits(graph, carried, body)
        || carried.iter().any(counts_to_little) && !body.iter().any(Statement::has_loop)
}

pub(super) fn translate(spec: &KernelSpec, constants_as_data: bool, isa: &dyn TargetIsa) -> (Function, Data) {
    let mut signature = Signature::new(isa.default_call_conv());
    signature.params.push(AbiParam::new(I64));
    signature.returns.push(AbiParam::new(I64));
    let mut function = Function::with_name_signature(UserFuncName::default(), signature);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let call = builder.block_params(entry)[0];
    let [done, len, failed, fuel] = [(); 4].map(|()| builder.declare_var(I64));
    let give_up = builder.create_block();
    let constants = constants_as_data.then(|| field(&mut builder, call, offset_of!(Call, constants)));
    let [successors, costs, buffer] = [offset_of!(Call, successors), offset_of!(Call, costs), offset_of!(Call, buffer)]
        .map(|offset| field(&mut builder, call, offset));
    let code = Emitter::new(builder, spec.graph, spec.layout, constants, buffer);
    let mut control =
        Control { code, spec, emits: spec.emits(), call, successors, costs, done, len, failed, fuel, give_up };
    control.batch();
    let Emitter { mut builder, data, .. } = control.code;
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    (function, data)
}

fn field(builder: &mut FunctionBuilder, call: Value, offset: usize) -> Value {
    builder.ins().load(I64, MemFlagsData::trusted(), call, offset as i32)
}

struct Control<'a> {
    code: Emitter<'a>,
    spec: &'a KernelSpec<'a>,
    emits: usize,
    call: Value,
    successors: Value,
    costs: Value,
    /// States expanded so far.
    done: Variable,
    /// Successors written so far.
    len: Variable,
    failed: Variable,
    fuel: Variable,
    /// The block that returns without expanding the current state.
    give_up: Block,
}

#[derive(Default)]
struct Scope {
    /// Whether the guards since the last branch held.
    pending: Option<Value>,
    /// Once there is a branch: where it goes, and how much had been computed before it.
    end: Option<(Block, usize)>,
    /// The loops entered within this scope: where each one's `Exit` goes.
    loops: Vec<Block>,
}

impl Control<'_> {
    fn field(&mut self, offset: usize) -> Value {
        field(&mut self.code.builder, self.call, offset)
    }

    fn set_field(&mut self, offset: usize, value: Value) {
        self.code.builder.ins().store(MemFlagsData::trusted(), value, self.call, offset as i32);
    }

    /// Goes to `target` if the condition is `wanted`, and carries on otherwise.
    fn leave_if(&mut self, condition: Value, wanted: bool, target: Block) {
        let builder = &mut self.code.builder;
        let next = builder.create_block();
        let (then, otherwise) = if wanted { (target, next) } else { (next, target) };
        builder.ins().brif(condition, then, &[], otherwise, &[]);
        builder.switch_to_block(next);
    }

    fn go_on_at(&mut self, block: Block) {
        self.code.builder.ins().jump(block, &[]);
        self.code.builder.switch_to_block(block);
    }

    /// The address of item `index` of the array that a field of the call points to.
    fn item(&mut self, array: usize, index: Value, bytes: usize) -> Value {
        let array = self.field(array);
        self.code.address(array, index, bytes)
    }

    fn batch(&mut self) {
        let zero = self.code.builder.ins().iconst(I64, 0);
        let (len, fuel) = (self.field(offset_of!(Call, len)), self.field(offset_of!(Call, fuel)));
        for (variable, value) in [(self.done, zero), (self.failed, zero), (self.len, len), (self.fuel, fuel)] {
            self.code.builder.def_var(variable, value);
        }
        let (next_state, failure) = (self.code.builder.create_block(), self.code.builder.create_block());
        self.go_on_at(next_state);
        let (done, count) = (self.code.builder.use_var(self.done), self.field(offset_of!(Call, count)));
        let finished = self.code.builder.ins().icmp(IntCC::Equal, done, count);
        self.leave_if(finished, true, self.give_up);
        self.check_room();
        let state = self.item(offset_of!(Call, states), done, 8 * self.spec.layout.words());
        self.code.read_state(state);

        self.block(self.spec.statements, &mut Scope::default());

        if self.emits > 0 {
            let (len, end) = (self.code.builder.use_var(self.len), self.item(offset_of!(Call, ends), done, 4));
            self.code.builder.ins().istore32(MemFlagsData::trusted(), len, end, 0);
            self.set_field(offset_of!(Call, len), len);
        }
        let builder = &mut self.code.builder;
        let done = builder.ins().iadd_imm_s(done, 1);
        builder.def_var(self.done, done);
        if self.spec.statements.iter().any(Statement::can_fail) {
            let failed = builder.use_var(self.failed);
            self.leave_if(failed, true, failure);
            self.code.builder.def_var(self.failed, zero);
            self.code.builder.ins().jump(next_state, &[]);
            self.code.builder.switch_to_block(failure);
            self.set_field(offset_of!(Call, failed), failed);
            self.code.builder.ins().jump(self.give_up, &[]);
        } else {
            builder.ins().jump(next_state, &[]);
        }
        let builder = &mut self.code.builder;
        builder.switch_to_block(self.give_up);
        let done = builder.use_var(self.done);
        builder.ins().return_(&[done]);
    }

    fn check_room(&mut self) {
        if self.emits > 0 {
            let (len, room) = (self.code.builder.use_var(self.len), self.field(offset_of!(Call, room)));
            let needed = self.code.builder.ins().iadd_imm_s(len, self.emits as i64);
            let full = self.code.builder.ins().icmp(IntCC::UnsignedGreaterThan, needed, room);
            self.leave_if(full, true, self.give_up);
        }
    }

    fn block(&mut self, statements: &[Statement], scope: &mut Scope) {
        for (at, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Guard(condition) => {
                    for part in self.spec.graph.conjuncts(*condition) {
                        self.guard(part, &statements[at..], scope);
                    }
                }
                Statement::Fail(condition) => self.fail(*condition, &statements[at..], scope),
                Statement::Scope(body) => {
                    if scope.pending.is_some() && self.is_costly(&statements[at..]) {
                        self.branch(scope);
                    }
                    let mut inner = Scope { pending: scope.pending, ..Scope::default() };
                    self.block(body, &mut inner);
                    if let Some((end, computed)) = inner.end {
                        self.go_on_at(end);
                        self.code.forget_since(computed);
                    }
                }
                Statement::Loop(carried, body) => self.repeat(carried, body, scope),
                Statement::Exit(condition) => {
                    self.branch(scope);
                    let condition = self.code.condition(*condition);
                    self.leave_if(condition, true, *scope.loops.last().expect("an exit stands in a loop"));
                }
                Statement::Emit(emit) => {
                    if self.is_costly(&statements[at..]) {
                        self.branch(scope);
                    }
                    self.emit(emit, scope.pending);
                }
            }
        }
    }

    fn is_costly(&self, rest: &[Statement]) -> bool {
        rest.iter().any(Statement::has_loop)
            || self.code.costs_more(Statement::roots_of(rest), worth_a_branch(self.spec.words))
    }

    fn branch_before(&mut self, node: Node, rest: &[Statement], scope: &mut Scope) {
        if scope.pending.is_some() && self.code.costs_more(vec![node], CHEAP_GUARD) && self.is_costly(rest) {
            self.branch(scope);
        }
    }

    fn guard(&mut self, condition: Node, rest: &[Statement], scope: &mut Scope) {
        self.branch_before(condition, rest, scope);
        let condition = self.code.bit(condition);
        let builder = &mut self.code.builder;
        scope.pending = Some(scope.pending.map_or(condition, |pending| builder.ins().band(pending, condition)));
    }

    fn fail(&mut self, condition: Node, rest: &[Statement], scope: &mut Scope) {
        if !scope.loops.is_empty() {
            self.branch(scope);
            let (condition, end) = (self.code.condition(condition), self.end_of(scope));
            let builder = &mut self.code.builder;
            let (failure, next) = (builder.create_block(), builder.create_block());
            builder.ins().brif(condition, failure, &[], next, &[]);
            builder.set_cold_block(failure);
            builder.switch_to_block(failure);
            let failed = builder.ins().iconst(I64, 1);
            builder.def_var(self.failed, failed);
            builder.ins().jump(end, &[]);
            return builder.switch_to_block(next);
        }
        self.branch_before(condition, rest, scope);
        let condition = self.code.bit(condition);
        let builder = &mut self.code.builder;
        let reached = scope.pending.unwrap_or_else(|| builder.ins().iconst(I64, 1));
        let (fails, failed) = (builder.ins().band(reached, condition), builder.use_var(self.failed));
        let failed = builder.ins().bor(failed, fails);
        builder.def_var(self.failed, failed);
        scope.pending = Some(builder.ins().bxor(reached, fails));
    }

    /// Leaves the scope now, unless the pending guards held.
    fn branch(&mut self, scope: &mut Scope) {
        if let Some(pending) = scope.pending.take() {
            let end = self.end_of(scope);
            self.leave_if(pending, false, end);
        }
    }

    fn end_of(&mut self, scope: &mut Scope) -> Block {
        scope.end.get_or_insert_with(|| (self.code.builder.create_block(), self.code.computed())).0
    }

    fn repeat(&mut self, carried: &[Carried], body: &[Statement], scope: &mut Scope) {
        self.branch(scope);
        let graph = self.spec.graph;
        let first_register = carried.iter().map(|carried| graph.newest_register(carried.register)).min();
        let mut roots = Statement::roots_of(body);
        roots.extend(carried.iter().map(|carried| carried.next));
        self.code.hoist(roots, first_register.unwrap_or(u32::MAX));
        let initial: Vec<Value> = carried.iter().map(|carried| self.code.value(carried.initial)).collect();
        self.code.assign(carried, &initial);
        // A guard in the loop may leave the scope, with no more computed than there is now.
        self.end_of(scope);

        let computed = self.code.computed();
        let (head, exit) = (self.code.builder.create_block(), self.code.builder.create_block());
        self.go_on_at(head);
        if body.iter().any(Statement::emits) && !strikes_out_bits(graph, carried, body) {
            self.check_room();
        }
        scope.loops.push(exit);
        self.block(body, scope);
        self.branch(scope);
        scope.loops.pop();
        let next: Vec<Value> = carried.iter().map(|carried| self.code.value(carried.next)).collect();
        self.code.assign(carried, &next);
        if is_brief(graph, carried, body) {
            self.code.builder.ins().jump(head, &[]);
        } else {
            self.burn_fuel(head);
        }
        self.code.builder.switch_to_block(exit);
        self.code.forget_since(computed);
    }

    /// Jumps back to a loop's head, and now and then asks whether the run must stop.
    fn burn_fuel(&mut self, head: Block) {
        let builder = &mut self.code.builder;
        let (fuel, refuel) = (builder.use_var(self.fuel), builder.create_block());
        let fuel = builder.ins().iadd_imm_s(fuel, -1);
        builder.def_var(self.fuel, fuel);
        builder.ins().brif(fuel, head, &[], refuel, &[]);
        builder.set_cold_block(refuel);
        builder.switch_to_block(refuel);
        let poll = field(builder, self.call, offset_of!(Call, poll));
        let signature = builder.import_signature(builder.func.signature.clone());
        let polled = builder.ins().call_indirect(signature, poll, &[self.call]);
        let fuel = builder.inst_results(polled)[0];
        builder.def_var(self.fuel, fuel);
        builder.ins().brif(fuel, head, &[], self.give_up, &[]);
    }

    fn emit(&mut self, emit: &Emit, pending: Option<Value>) {
        let len = self.code.builder.use_var(self.len);
        let words: Vec<Value> = emit.writes.iter().map(|write| self.code.value(write.code)).collect();
        let successor = self.code.address(self.successors, len, 8 * self.spec.words);
        assert_eq!(words.len(), self.spec.words);
        for (at, word) in words.into_iter().enumerate() {
            self.code.builder.ins().store(MemFlagsData::trusted(), word, successor, 8 * at as i32);
        }
        if self.spec.weighted {
            let (cost, place) = (self.code.value(emit.cost), self.code.address(self.costs, len, 8));
            self.code.builder.ins().store(MemFlagsData::trusted(), cost, place, 0);
        }
        let builder = &mut self.code.builder;
        let step = pending.unwrap_or_else(|| builder.ins().iconst(I64, 1));
        let len = builder.ins().iadd(len, step);
        builder.def_var(self.len, len);
    }
}
