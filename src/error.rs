//! The one error type of the crate.

use std::{fmt, io};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a question got no answer. Its [`Display`](fmt::Display) is the message that the program prints.
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    source: Option<io::Error>,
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
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), source: None }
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
        Self { source: Some(source), ..Self::new(ErrorKind::Io, message) }
    }

    /// The failure to read or write that this error reports, or else the error itself.
    #[cfg(feature = "cli")]
    pub(crate) fn into_io(mut self) -> Result<io::Error> {
        self.source.take().ok_or(self)
    }

    pub(crate) fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        Self { message: reword(self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_ref().map(|source| source as _)
    }
}
