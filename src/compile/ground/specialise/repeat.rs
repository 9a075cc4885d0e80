//! Loops that stay loops.
//!
//! A round is followed from a guess at the values at the loop's *head*, with a register for each node that changes. If
//! the round ends with values that fit that head, the loop is done. If not, the head is made more general, and the
//! round is followed again.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::control::reachable;
use super::fold::Visit;
use super::symbolic::{Slots, Symbolic};
use super::{Arrival, Jump, OrStop, Residual, Slot, Specialiser, Stop, unsupported};
use crate::compile::ir::{Carried, Node, Range, Statement};

const MOST_PASSES: usize = 10;

/// From this pass on, a range that still grows is taken to its limit.
const WIDEN_FROM: usize = 1;

/// From this pass on, an array's stores are no longer kept apart from its slots.
const FLATTEN_FROM: usize = 5;

type Values = Vec<(Slot, Symbolic)>;

/// A slot that counts a loop's rounds, and the range of its values.
type LoopCounter = (Slot, Range);

/// One round of a loop, followed from a guess at its head.
struct Round {
    head: Values,
    /// The newest register that was made outside the loop.
    outside: u32,
    /// The head's registers are those after this one.
    before: u32,
    statements: Vec<Statement>,
    /// The values at the round's end. None if it never gets there.
    end: Option<Arrival>,
}

/// The slots by which a loop says how it ended.
#[derive(Clone, Copy)]
struct Flags {
    running: Slot,
    returning: Slot,
    result: Slot,
}

impl<'a> Specialiser<'a> {
    pub(super) fn repeat(&mut self, round: &mut Visit<'_, 'a>) -> OrStop<()> {
        self.repeat_counting(None, round).map(drop)
    }

    /// Repeats `round` until it leaves. The range of a counter may be given, which saves finding it.
    /// Gives whether it ended without a `break`.
    pub(super) fn repeat_counting(&mut self, count: Option<LoopCounter>, round: &mut Visit<'_, 'a>) -> Residual {
        self.scoped(|this| {
            let values = [this.word(this.path), Symbolic::FALSE, this.blank_result.clone()];
            let [running, returning, result] = values.map(|value| this.temporary(value));
            this.find_loop(count, Flags { running, returning, result }, round)?;
            let returning = this.slot_node(returning);
            this.when(returning, |this| {
                let result = this.slot(result).clone();
                this.jump(Jump::Return, result)
            })?;
            Ok(this.slot(running).clone())
        })
    }

    /// Ends the loop unless `condition` holds. A plain exit is right only if nothing has `changed` in this round.
    pub(super) fn leave_unless(&mut self, condition: Node, changed: bool) -> OrStop<()> {
        let condition = self.known(condition);
        let leaves = self.graph.not(condition);
        if changed {
            return self.when(leaves, |this| this.jump(Jump::Break, Symbolic::NOTHING));
        }
        if leaves != Node::FALSE {
            self.statements.push(Statement::Exit(leaves));
            self.facts.assume(self.graph, condition);
        }
        if condition == Node::FALSE { Err(Stop::Unreachable) } else { Ok(()) }
    }

    fn find_loop(&mut self, counter: Option<LoopCounter>, flags: Flags, run: &mut Visit<'_, 'a>) -> OrStop<()> {
        let (entry, outside) = (self.slots.clone(), self.graph.registers());
        let mut head = entry.clone();
        if let Some((counter, range)) = counter {
            let register = Symbolic::Word(self.graph.register(range));
            head.iter_mut().filter(|slot| slot.0 == counter).for_each(|slot| slot.1 = register.clone());
        }
        let (mut before, mut widened, mut best) = (outside, false, None);
        for pass in 0..MOST_PASSES {
            let round = self.follow(head, (outside, before), flags, run)?;
            before = self.graph.registers();
            let carried = self.carried(&entry, &round)?;
            // Under the round's own conditions, a range taken to its limit often proves to be small after all.
            let narrows = carried.is_some() && std::mem::take(&mut widened) && best.is_none();
            if !narrows && (carried.is_some() || best.is_some()) {
                best = carried.map(|carried| (carried, round)).or(best);
                break;
            }
            let (general, is_wider) = self.generalise(&entry, &round, pass, narrows)?;
            (head, widened) = (general, widened || is_wider);
            best = carried.map(|carried| (carried, round));
        }
        let Some((carried, round)) = best else { return unsupported("a loop that builds an ever larger value") };
        self.slots = round.head;
        let Some(ends) = self.slide(&carried, &round.statements, outside).filter(|_| !self.grounding.switches.roll)
        else {
            self.statements.push(Statement::Loop(carried, round.statements));
            return Ok(());
        };
        for (at, (_, entry)) in entry.into_iter().enumerate() {
            let both = [self.slots[at].1.clone(), entry];
            self.slots[at].1 = self.zip(&both, &mut |_, nodes, _| ends.get(&nodes[0]).copied().unwrap_or(nodes[0]))?;
            if self.slots[at].1.nodes().iter().any(|&node| self.graph.newest_register(node) > outside) {
                return unsupported("a loop that makes an array longer");
            }
        }
        Ok(())
    }

    fn follow(&mut self, head: Values, marks: (u32, u32), flags: Flags, run: &mut Visit<'_, 'a>) -> OrStop<Round> {
        let (outer, path, mark) = (std::mem::take(&mut self.statements), self.path, self.facts.mark());
        (self.slots, self.path) = (head.clone(), Node::TRUE);
        let earlier = self.jumps.len();
        let end = self.catching(Jump::Break, |this| {
            let running = this.slot_node(flags.running);
            // The facts take it for granted that the loop is reached, so they must not settle this test.
            let stopped = this.graph.not(running);
            this.statements.extend((stopped != Node::FALSE).then_some(Statement::Exit(stopped)));
            let outcome = run(this);
            let ways_out: Vec<_> = this.jumps.drain(earlier..).collect();
            for (jump, mut arrival) in ways_out {
                let result = std::mem::replace(&mut arrival.value, Symbolic::NOTHING);
                for (slot, value) in &mut arrival.slots {
                    match jump {
                        _ if *slot == flags.running => *value = Symbolic::FALSE,
                        Jump::Return if *slot == flags.returning => *value = Symbolic::TRUE,
                        Jump::Return if *slot == flags.result => *value = result.clone(),
                        _ => {}
                    }
                }
                this.jumps.push((Jump::Break, arrival));
            }
            outcome.map(|()| Symbolic::NOTHING)
        });
        let end = reachable(end).map(|end| end.map(|value| self.arrival(value, &head)));
        self.facts.forget_since(mark);
        self.path = path;
        let statements = std::mem::replace(&mut self.statements, outer);
        Ok(Round { head, outside: marks.0, before: marks.1, statements, end: end? })
    }

    /// What each register starts as and becomes, if the round ends with values that fit its head.
    fn carried(&mut self, entry: &Values, round: &Round) -> OrStop<Option<Vec<Carried>>> {
        let (end, outside) = (round.end.as_ref().map_or(&round.head, |end| &end.slots), round.outside);
        let (mut carried, mut fits) = (FxHashMap::<Node, Carried>::default(), true);
        for (((_, head), (_, entry)), (_, end)) in round.head.iter().zip(entry).zip(end) {
            let same = self.zip(&[head.clone(), entry.clone(), end.clone()], &mut |this, nodes, limit| {
                let [register, mut initial, next] = *nodes else { unreachable!() };
                let range = this.graph.range(register);
                // A slot that did not exist before the loop starts as anything.
                if this.graph.newest_register(initial) > outside {
                    initial = this.graph.constant(range.low);
                }
                let is_register =
                    this.graph.op(register).is_leaf() && this.graph.newest_register(register) > round.before;
                let new = Carried { register, initial, next };
                let covered = range.covers(this.range_at(round, next).meet(limit))
                    && range.covers(this.range(initial).meet(limit));
                fits &= is_register && covered && *carried.entry(register).or_insert(new) == new;
                register
            })?;
            let is_defined = |node: &Node| self.graph.newest_register(*node) <= outside || carried.contains_key(node);
            fits &= same == *head && head.nodes().iter().all(is_defined);
        }
        let mut carried: Vec<Carried> = carried.into_values().collect();
        carried.sort_unstable_by_key(|carried| carried.register);
        Ok(fits.then_some(carried))
    }

    /// A register for a loop to carry. One with a single value would be folded away, so it gets more.
    pub(super) fn loop_register(&mut self, range: Range) -> Node {
        self.graph.register(if range.len() > 1 { range } else { range.hull(Range::BOOL) })
    }

    fn range_at(&mut self, round: &Round, node: Node) -> Range {
        round.end.as_ref().and_then(|end| end.ranges.get(&node).copied()).unwrap_or_else(|| self.range(node))
    }

    /// The next head to try, and whether some range in it was taken to its limit.
    fn generalise(&mut self, entry: &Values, round: &Round, pass: usize, narrows: bool) -> OrStop<(Values, bool)> {
        let end = round.end.as_ref().map_or(&round.head, |end| &end.slots);
        let (mut general, mut widened, oldest) = (vec![], false, (pass < FLATTEN_FROM).then_some(round.outside));
        for (((slot, head), (_, entry)), (_, end)) in round.head.iter().zip(entry).zip(end) {
            let mut versions = [head.clone(), entry.clone(), end.clone()];
            if head != entry || head != end {
                for symbolic in &mut versions {
                    *symbolic = self.settled(symbolic, oldest)?;
                }
            }
            let symbolic = self.zip(&versions, &mut |this, nodes, limit| {
                let (was, initial, next) = (this.range(nodes[0]), this.range(nodes[1]), this.range_at(round, nodes[2]));
                let mut range = initial.hull(next).meet(limit);
                if !narrows {
                    let unbounded = pass >= WIDEN_FROM && !was.covers(range) && !Range::BOOL.covers(range);
                    let low = if unbounded && range.low < was.low { limit.low } else { range.low };
                    let high = if unbounded && range.high > was.high { limit.high } else { range.high };
                    widened |= unbounded;
                    range = Range::new(low, high).hull(was.meet(limit));
                }
                this.loop_register(range)
            })?;
            general.push((*slot, symbolic));
        }
        Ok((general, widened))
    }

    /// Carries out the stores of an array, unless their positions read no register newer than `oldest`.
    fn settled(&mut self, symbolic: &Symbolic, oldest: Option<u32>) -> Residual {
        let mut sequence = match symbolic {
            Symbolic::Tuple(parts) => {
                return parts.iter().map(|part| self.settled(part, oldest)).collect::<OrStop<_>>().map(Symbolic::tuple);
            }
            Symbolic::Sequence(sequence) => Rc::unwrap_or_clone(sequence.clone()),
            _ => return Ok(symbolic.clone()),
        };
        if sequence.stores.iter().any(|store| oldest.is_none_or(|oldest| self.graph.newest_register(store.0) > oldest))
        {
            sequence = self.flattened(&sequence)?;
        }
        if let Slots::Each(items) = &sequence.slots {
            sequence.slots = Slots::Each(items.iter().map(|item| self.settled(item, oldest)).collect::<OrStop<_>>()?);
        }
        for store in &mut sequence.stores {
            store.1 = self.settled(&store.1, oldest)?;
        }
        Ok(sequence.into())
    }
}
