//! The one error type of the crate.

use std::{fmt, io};

use crate::words::safe_message;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer. Its [`Display`](fmt::Display) is the message that the program prints.
#[derive(Debug)]
pub struct Error(Box<Details>);

/// Boxed, so that a `Result` in an inner loop is one word.
#[derive(Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    estimate: Option<Estimate>,
    source: Option<Box<dyn std::error::Error + Send + Sync>>,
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
    /// A game's own [`Rules`](crate::Rules) failed. Their error is this one's source.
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

    pub(crate) fn estimated(mut self, seconds: f64, bytes: f64) -> Self {
        self.0.estimate = Some(Estimate { seconds, bytes });
        self
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), estimate: None, source: None }))
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn too_large(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::TooLarge, format!("too large: {message}"))
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled")
    }

    /// `action` completes "cannot …".
    pub(crate) fn io(action: impl fmt::Display, source: io::Error) -> Self {
        let message = format!("cannot {action}: {source}");
        Self(Box::new(Details {
            kind: ErrorKind::Io,
            message,
            estimate: None,
            source: Some(source.into()),
        }))
    }

    pub(crate) fn rules(source: Box<dyn std::error::Error + Send + Sync>) -> Self {
        let message = source.to_string();
        Self(Box::new(Details {
            kind: ErrorKind::Rules,
            message,
            estimate: None,
            source: Some(source),
        }))
    }

    /// The failure to read or write that this error reports, or else the error itself.
    #[cfg(feature = "cli")]
    pub(crate) fn into_io(mut self) -> Result<io::Error> {
        let source = self.0.source.take_if(|source| source.is::<io::Error>());
        source.and_then(|source| source.downcast().ok()).map(|source| *source).ok_or(self)
    }

    /// A copy, but for the source.
    pub(crate) fn echo(&self) -> Self {
        Self::new(self.0.kind, self.0.message.clone())
    }

    pub(crate) fn reworded(mut self, reword: impl FnOnce(String) -> String) -> Self {
        self.0.message = reword(std::mem::take(&mut self.0.message));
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
