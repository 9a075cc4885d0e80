//! One table for the many small cases of an input that each have constants of their own.

use std::sync::Arc;

use super::compiled::{Compiled, CompiledGoal, SharedBackend};
use super::table::Table;
use crate::compile::ground::{Cache, Grounding, ParameterExprs, TemplateParameters, ground, ground_goal};
use crate::compile::model::Goal;
use crate::compile::switches::{Engine, Switches};
use crate::eval::{Case, State};
use crate::problem::Result;
use crate::value::Value;

/// The most templates, which differ in the sizes of their fields.
const MOST_TEMPLATES: usize = 16;
/// A template is compiled once this many cases have not fitted it, and each time after that twice as many.
const FIRST_MISSES: usize = 3;
const MOST_STARTS: usize = 64;

#[derive(Default)]
pub(super) struct Templates {
    sources: Option<Arc<ParameterExprs>>,
    all: Vec<Template>,
}

struct Template {
    /// Parameters wide enough for the cases that did not fit. `starts` has some starts of those cases.
    seen: TemplateParameters,
    starts: Vec<State>,
    /// How many more misses it takes to compile, and how many in all. The first stays 0 if compiling has failed.
    misses: (usize, usize),
    code: Option<TemplateCode>,
}

struct TemplateCode {
    parameters: TemplateParameters,
    buffer: Arc<[i64]>,
    compiled: Arc<Compiled>,
    goal: Arc<CompiledGoal>,
}

impl Templates {
    /// The case's table from a template. None if the case fits no template yet, or can't.
    pub(super) fn table<'a>(
        &mut self,
        grounding: Grounding<'a, '_>,
        backend: &SharedBackend,
    ) -> Result<Option<Table<'a>>> {
        let Grounding { case, starts, switches, budget, .. } = grounding;
        let sources = self.sources.get_or_insert_with(|| ParameterExprs::new(case.program).into());
        let known = self.all.iter().position(|template| template.seen.has_sizes_of(case));
        let is_hopeless = known.map_or(self.all.len() == MOST_TEMPLATES, |at| self.all[at].misses.0 == 0);
        let Some(values) = (!is_hopeless).then(|| sources.values(case, budget)).flatten() else { return Ok(None) };
        let template = if let Some(at) = known {
            &mut self.all[at]
        } else {
            let seen = TemplateParameters::new(sources.clone(), case, &values);
            self.all.push_mut(Template { seen, starts: vec![], misses: (FIRST_MISSES, FIRST_MISSES), code: None })
        };
        if let Some(table) = template.table(grounding, &values) {
            return Ok(Some(table));
        }
        let is_eager = switches.template == Some(true);
        let Some((parameters, buffer)) = template.seen.widened(&values, is_eager) else { return Ok(None) };
        template.seen = parameters;
        template.starts.extend(starts.iter().take(MOST_STARTS).cloned());
        template.misses.0 = if is_eager { 0 } else { template.misses.0 - 1 };
        if template.misses.0 > 0 {
            return Ok(None);
        }
        template.code = template.compile(buffer, grounding, backend)?;
        if template.code.is_some() {
            template.misses = (2 * template.misses.1, 2 * template.misses.1);
        }
        Ok(template.table(grounding, &values))
    }
}

impl Template {
    fn table<'a>(&mut self, grounding: Grounding<'a, '_>, values: &[Value]) -> Option<Table<'a>> {
        let Grounding { case, starts, budget, .. } = grounding;
        let TemplateCode { parameters, buffer, compiled, goal } =
            self.code.as_mut().filter(|code| code.compiled.admits(starts))?;
        parameters.bind(values, Arc::make_mut(buffer))?;
        Some(Table::new(case, compiled.clone(), goal.clone(), Some(buffer.clone()), budget))
    }

    /// Compiles the template for all that it has seen. None unless the moves and the goal can all run as machine code.
    fn compile(&self, buffer: Vec<i64>, grounding: Grounding, backend: &SharedBackend) -> Result<Option<TemplateCode>> {
        let (Grounding { case, switches, budget, .. }, parameters) = (grounding, self.seen.clone());
        let any_case =
            Case { constants: case.constants.clone(), domains: parameters.hulls(), initials: vec![], ..*case };
        let (cache, switches) = (&mut Cache::default(), Switches { without_invariants: true, ..switches });
        let grounding =
            Grounding { case: &any_case, starts: &self.starts, switches, parameters: Some(&parameters), budget };
        let compiled = Compiled::new(ground(grounding, Engine::Native, cache)?, switches, backend.clone());
        if compiled.prepared(budget).1.is_none() {
            return Ok(None);
        }
        let goal = ground_goal(grounding, &compiled.model, cache)?;
        let goal = (!matches!(goal, Goal::Evaluated(_))).then(|| CompiledGoal::new(goal));
        Ok(goal.map(|goal| TemplateCode { parameters, buffer: buffer.into(), compiled, goal }))
    }
}
