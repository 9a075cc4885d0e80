//! Guards, failures and branches. Both sides of a branch are followed, and what they change is merged by selection.

use rustc_hash::FxHashMap;

use super::symbolic::Symbolic;
use super::{Arrival, Jump, OrStop, Residual, Slot, Specialiser, Stop};
use crate::compile::ir::{Node, Range, Statement};

impl Specialiser<'_> {
    /// The range of `node` here. Where nothing can get, any will do.
    pub(super) fn range(&mut self, node: Node) -> Range {
        let range = self.facts.range(self.graph, node);
        if range.is_empty() { Range::only(self.graph.range(node).low) } else { range }
    }

    /// `node`, or its value if the facts settle it.
    pub(super) fn known(&mut self, node: Node) -> Node {
        if self.graph.value(node).is_some() {
            return node;
        }
        self.range(node).single().map_or(node, |value| self.graph.constant(value))
    }

    /// Makes the move illegal unless `condition` holds.
    pub(super) fn guard(&mut self, condition: Node) -> OrStop<()> {
        let condition = self.known(condition);
        let guard = self.graph.implies(self.path, condition);
        if guard != Node::TRUE {
            self.statements.push(Statement::Guard(guard));
            self.facts.assume(self.graph, condition);
        }
        if condition == Node::FALSE { Err(Stop::Unreachable) } else { Ok(()) }
    }

    /// Makes the move fail if `condition` holds, or merely illegal if some field is outside its domain.
    pub(super) fn fail_if(&mut self, condition: Node) -> OrStop<()> {
        let condition = self.known(condition);
        if condition == Node::FALSE {
            return Ok(());
        }
        let inside = self.unchecked_fields_are_inside()?;
        let mark = self.facts.mark();
        self.facts.assume(self.graph, inside);
        let possible = self.known(condition) != Node::FALSE;
        self.facts.forget_since(mark);
        let here = self.graph.and(self.path, inside);
        let fails = self.graph.and(here, condition);
        let succeeds = self.graph.not(condition);
        if possible && fails != Node::FALSE {
            self.statements.push(Statement::Fail(fails));
            if inside == Node::TRUE {
                self.facts.assume(self.graph, succeeds);
                return if succeeds == Node::FALSE { Err(Stop::Unreachable) } else { Ok(()) };
            }
        }
        self.guard(succeeds)
    }

    pub(super) fn fail_unless(&mut self, condition: Node) -> OrStop<()> {
        let fails = self.graph.not(condition);
        self.fail_if(fails)
    }

    pub(super) fn fail<T>(&mut self) -> OrStop<T> {
        self.fail_if(Node::TRUE)?;
        Err(Stop::Unreachable)
    }

    /// Runs `then` only where `condition` holds.
    pub(super) fn when(&mut self, condition: Node, then: impl FnOnce(&mut Self) -> OrStop<()>) -> OrStop<()> {
        self.branch(condition, |this| then(this).map(|()| Symbolic::NOTHING), |_| Ok(Symbolic::NOTHING)).map(drop)
    }

    pub(super) fn branch(
        &mut self,
        condition: Node,
        then: impl FnOnce(&mut Self) -> Residual,
        otherwise: impl FnOnce(&mut Self) -> Residual,
    ) -> Residual {
        let condition = self.known(condition);
        if let Some(holds) = self.graph.value(condition) {
            return self.scoped(|this| if holds != 0 { then(this) } else { otherwise(this) });
        }
        let (jumps, opposite) = (self.jumps.len(), self.graph.not(condition));
        let (yes, no) = (self.side(condition, then)?, self.side(opposite, otherwise)?);
        let arrival = match (yes, no) {
            (Some(yes), Some(no)) => self.merge(condition, &yes, &no)?,
            (Some(only), None) | (None, Some(only)) => {
                self.facts.assume(self.graph, only.path);
                only
            }
            (None, None) => return Err(Stop::Unreachable),
        };
        if self.jumps.len() > jumps {
            self.path = arrival.path;
            self.facts.assume(self.graph, arrival.path);
        }
        Ok(self.resume(arrival))
    }

    /// Runs `run`, and drops the locals that it binds.
    pub(super) fn scoped<T>(&mut self, run: impl FnOnce(&mut Self) -> OrStop<T>) -> OrStop<T> {
        let len = self.slots.len();
        let result = run(self);
        self.slots.truncate(len);
        result
    }

    /// Follows one side of a branch, and comes back.
    fn side(&mut self, condition: Node, run: impl FnOnce(&mut Self) -> Residual) -> OrStop<Option<Arrival>> {
        let (path, slots, mark) = (self.path, self.slots.clone(), self.facts.mark());
        self.path = self.graph.and(path, condition);
        self.facts.assume(self.graph, condition);
        self.conditions.push(condition);
        let outcome = if self.path == Node::FALSE { Err(Stop::Unreachable) } else { self.scoped(run) };
        let arrival = outcome.map(|value| self.arrival(value, &slots));
        self.conditions.pop();
        self.facts.forget_since(mark);
        (self.path, self.slots) = (path, slots);
        reachable(arrival)
    }

    /// Records the path to this point, with the ranges of the values that differ from `before`.
    pub(super) fn arrival(&mut self, value: Symbolic, before: &[(Slot, Symbolic)]) -> Arrival {
        let mut nodes = value.nodes();
        for (at, (_, symbolic)) in self.slots.iter().enumerate() {
            if before.get(at).is_none_or(|(_, old)| old != symbolic) {
                symbolic.push_nodes(&mut nodes);
            }
        }
        self.graph.work += nodes.len() + self.slots.len() / 8;
        nodes.retain(|&node| self.graph.value(node).is_none());
        let ranges = nodes.into_iter().map(|node| (node, self.range(node))).collect();
        Arrival { path: self.path, slots: self.slots.clone(), value, ranges }
    }

    fn resume(&mut self, arrival: Arrival) -> Symbolic {
        for (node, range) in arrival.ranges {
            self.facts.confine(self.graph, node, range);
        }
        self.slots = arrival.slots;
        arrival.value
    }

    /// Joins two paths: the result is `yes` where `condition` holds, and `no` elsewhere.
    fn merge(&mut self, condition: Node, yes: &Arrival, no: &Arrival) -> OrStop<Arrival> {
        let mut ranges = FxHashMap::default();
        let mut select = |this: &mut Self, nodes: &[Node], _: Range| {
            let node = this.graph.select(condition, nodes[0], nodes[1]);
            let mut range = |side: &Arrival, node| side.ranges.get(&node).copied().unwrap_or_else(|| this.range(node));
            ranges.insert(node, range(yes, nodes[0]).hull(range(no, nodes[1])));
            node
        };
        let mut slots = Vec::with_capacity(yes.slots.len());
        for ((slot, a), (_, b)) in yes.slots.iter().zip(&no.slots) {
            slots.push((*slot, if a == b { a.clone() } else { self.zip(&[a.clone(), b.clone()], &mut select)? }));
        }
        let value = self.zip(&[yes.value.clone(), no.value.clone()], &mut select)?;
        Ok(Arrival { path: self.graph.or(yes.path, no.path), slots, value, ranges })
    }

    pub(super) fn select(&mut self, condition: Node, then: Symbolic, otherwise: Symbolic) -> Residual {
        let condition = self.known(condition);
        if let Some(holds) = self.graph.value(condition) {
            return Ok(if holds != 0 { then } else { otherwise });
        }
        self.zip(&[then, otherwise], &mut |this, nodes, _| this.graph.select(condition, nodes[0], nodes[1]))
    }

    /// Leaves for the nearest place that catches this kind of jump.
    pub(super) fn jump<T>(&mut self, jump: Jump, value: Symbolic) -> OrStop<T> {
        let arrival = self.arrival(value, &[]);
        self.jumps.push((jump, arrival));
        Err(Stop::Unreachable)
    }

    /// Runs `run`, and goes on from its end and from each `caught` jump out of it.
    pub(super) fn catching(&mut self, caught: Jump, run: impl FnOnce(&mut Self) -> Residual) -> Residual {
        let (path, len, earlier, mark) = (self.path, self.slots.len(), self.jumps.len(), self.facts.mark());
        let end = reachable(self.scoped(run))?;
        let mut arrivals: Vec<Arrival> =
            self.jumps.extract_if(earlier.., |jump| jump.0 == caught).map(|jump| jump.1).collect();
        if arrivals.is_empty() {
            return end.ok_or(Stop::Unreachable);
        }
        arrivals.extend(end.map(|value| self.arrival(value, &[])));
        for arrival in &mut arrivals {
            arrival.slots.truncate(len);
        }
        let mut joined = arrivals.pop().expect("there is a jump");
        // With only one way here, all that was learnt on a way without branches still holds.
        if !arrivals.is_empty() || joined.path != path {
            self.facts.forget_since(mark);
        }
        for arrival in arrivals.into_iter().rev() {
            joined = self.merge(arrival.path, &arrival, &joined)?;
        }
        self.path = if self.jumps.len() > earlier { joined.path } else { path };
        self.facts.assume(self.graph, self.path);
        Ok(self.resume(joined))
    }

    /// Tries `run`. If that proves too hard, everything is put back as it was.
    pub(super) fn attempt<T>(&mut self, work: usize, run: impl FnOnce(&mut Self) -> OrStop<T>) -> OrStop<T> {
        let (path, slots, bodies, limit) = (self.path, self.slots.clone(), self.bodies.clone(), self.work_limit);
        let (statements, jumps, mark) = (self.statements.len(), self.jumps.len(), self.facts.mark());
        let (choices, escapes, costs) = (self.found.choices.len(), self.found.escapes.len(), self.found.costs);
        self.work_limit = limit.min(self.graph.work.saturating_add(work));
        let outcome = run(self);
        self.work_limit = limit;
        if matches!(outcome, Err(Stop::Unsupported(..) | Stop::TooLarge)) {
            (self.path, self.slots, self.bodies) = (path, slots, bodies);
            self.statements.truncate(statements);
            self.jumps.truncate(jumps);
            self.found.choices.truncate(choices);
            self.found.escapes.truncate(escapes);
            self.found.costs = costs;
            self.facts.forget_since(mark);
        }
        outcome
    }
}

/// Turns `Stop::Unreachable` into None.
pub(super) fn reachable<T>(outcome: OrStop<T>) -> OrStop<Option<T>> {
    match outcome {
        Err(Stop::Unreachable) => Ok(None),
        outcome => outcome.map(Some),
    }
}
