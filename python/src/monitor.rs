//! What a long job does in Python now and then: run the handlers of signals, and tell of its progress.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use grundy::{Decision, Progress, binding};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

/// Of the caller of a question, as `warnings.warn` counts from the question's own frame.
const CALLERS_STACK_LEVEL: u32 = 2;

pub struct Monitor {
    progress: Option<Py<PyAny>>,
    has_warned: AtomicBool,
    /// What a signal's handler or one of the user's functions raised.
    pub stop: OnceLock<PyErr>,
}

impl Monitor {
    pub fn new(progress: Option<Py<PyAny>>) -> Self {
        Self { progress, has_warned: AtomicBool::new(false), stop: OnceLock::new() }
    }

    /// What the function raises ends the job when it next reports, and is raised in any case.
    pub fn pass_on(&self, decision: &Decision, offers: &Py<PyAny>) {
        if self.stop.get().is_none()
            && let Err(error) =
                Python::attach(|py| offers.call1(py, (decision.to_string(),)).map(drop))
        {
            self.stop.get_or_init(|| error);
        }
    }

    pub fn hear(&self, now: &Progress) -> ControlFlow<()> {
        if self.stop.get().is_some() {
            return ControlFlow::Break(());
        }
        let Err(error) = Python::attach(|py| self.tell(py, now)) else {
            return ControlFlow::Continue(());
        };
        self.stop.get_or_init(|| error);
        ControlFlow::Break(())
    }

    fn tell(&self, py: Python, now: &Progress) -> PyResult<()> {
        py.check_signals()?;
        if now.is_unsaved && !self.has_warned.swap(true, Ordering::Relaxed) {
            let category = py.get_type::<PyUserWarning>();
            let warning = (binding::unsaved_remark(now), category, CALLERS_STACK_LEVEL);
            py.import("warnings")?.call_method1("warn", warning)?;
        }
        match &self.progress {
            Some(progress) => {
                let stage = now
                    .detail
                    .as_ref()
                    .map_or(now.stage.into(), |detail| format!("{}: {detail}", now.stage));
                progress.call1(py, (stage, now.fraction)).map(drop)
            }
            None => Ok(()),
        }
    }
}
