//! The one error type of the crate.

use std::{fmt, io};

use crate::words::safe_message;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer. Its [`Display`](fmt::Display) names the cause, and any remedy.
#[derive(Debug)]
pub struct Error(Box<Details>);

/// Boxed, so that a `Result` in an inner loop is one word.
#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// The same in the terms of the program, where the message names an option.
    message_of_program: Option<String>,
    estimate: Option<Estimate>,
    /// Whether the horizon has left a position open. A table marks such a position, and goes on.
    is_undecided: bool,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
}

/// Who asked the question. A remedy names an option as the caller knows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    Program,
    /// Rust or Python.
    Library,
}

impl Caller {
    /// An option that has this name everywhere, but for the sign between its words.
    pub fn option(self, name: &str) -> String {
        match self {
            Self::Program => format!("--{name}"),
            Self::Library => format!("`{}`", name.replace('-', "_")),
        }
    }
}

/// What a job that was refused would take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// Of wall time.
    pub seconds: f64,
    /// Of memory.
    pub bytes: f64,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The question is malformed.
    BadInput,
    /// The question is sound, but answering it would pass a limit on size, memory or time.
    TooLarge,
    /// Reading or writing failed.
    Io,
    /// The solver's monitor asked to stop.
    Cancelled,
    /// A game's own `Rules` failed. Their error is this one's source.
    Rules,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// For a job that was refused by its estimate, that estimate.
    pub fn estimate(&self) -> Option<Estimate> {
        self.0.estimate
    }

    #[doc(hidden)]
    pub fn estimated(mut self, seconds: f64, bytes: f64) -> Self {
        self.0.estimate = Some(Estimate { seconds, bytes });
        self
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            message_of_program: None,
            estimate: None,
            is_undecided: false,
            source: None,
        }))
    }

    #[doc(hidden)]
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    #[doc(hidden)]
    pub fn too_large(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TooLarge, format!("too large: {message}"))
    }

    /// For play that can go on for ever, where draws are not allowed.
    #[doc(hidden)]
    pub fn endless(cause: impl Into<String>) -> Self {
        Self::bad_input(cause)
            .advised(|cause, caller| format!("{cause} ({} allows that)", caller.option("draws")))
    }

    #[doc(hidden)]
    pub fn undecided() -> Self {
        let mut error = Self::new(ErrorKind::TooLarge, "undecided");
        error.0.is_undecided = true;
        error
    }

    /// For a claim that can be neither proved nor refuted.
    #[doc(hidden)]
    pub fn unproved(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TooLarge, format!("not proved: {message}"))
    }

    #[doc(hidden)]
    pub fn is_undecided(&self) -> bool {
        self.0.is_undecided
    }

    #[doc(hidden)]
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    /// `action` completes "cannot …".
    #[doc(hidden)]
    pub fn io(action: impl fmt::Display, source: io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action}: {source}")).caused_by(source.into())
    }

    #[doc(hidden)]
    pub fn rules(source: Box<dyn std::error::Error + Send + Sync>) -> Self {
        Self::new(ErrorKind::Rules, source.to_string()).caused_by(source)
    }

    fn caused_by(mut self, source: Box<dyn std::error::Error + Send + Sync>) -> Self {
        self.0.source = Some(source);
        self
    }

    /// The failure to read or write that this error reports, or else the error itself.
    #[doc(hidden)]
    pub fn into_io(mut self) -> Result<io::Error> {
        let source = self.0.source.take_if(|source| source.is::<io::Error>());
        source.and_then(|source| source.downcast().ok()).map(|source| *source).ok_or(self)
    }

    /// A copy, but for the source.
    #[doc(hidden)]
    pub fn echo(&self) -> Self {
        let mut echo = Self::new(self.0.kind, self.0.message.clone());
        echo.0.message_of_program.clone_from(&self.0.message_of_program);
        echo
    }

    #[doc(hidden)]
    pub fn reworded(mut self, reword: impl Fn(String) -> String) -> Self {
        self.0.message = reword(std::mem::take(&mut self.0.message));
        self.0.message_of_program = self.0.message_of_program.take().map(reword);
        self
    }

    /// Rewords the message for each caller, so that it can name an option.
    #[doc(hidden)]
    pub fn advised(mut self, reword: impl Fn(&str, Caller) -> String) -> Self {
        let of_program = self.0.message_of_program.as_ref().unwrap_or(&self.0.message);
        self.0.message_of_program = Some(reword(of_program, Caller::Program));
        self.0.message = reword(&self.0.message, Caller::Library);
        self
    }

    #[doc(hidden)]
    pub fn into_bad_input(mut self) -> Self {
        self.0.kind = ErrorKind::BadInput;
        self
    }

    /// The error as the program shows it, with its flags.
    #[doc(hidden)]
    pub fn for_program(mut self) -> Self {
        if let Some(message) = self.0.message_of_program.take() {
            self.0.message = message;
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&safe_message(&self.0.message))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}
