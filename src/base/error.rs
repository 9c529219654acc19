use std::fmt::Display;
use std::ops::Deref;
use std::path::Path;

use crate::base::quoted;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One kind for each status of the C ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    InvalidArgument,
    BadHandle,
    WrongType,
    NotFound,
    Conflict,
    Refused,
    Cycle,
    Busy,
    Limit,
    Io,
    Damaged,
    TooNew,
    Unsupported,
    Internal,
}

/// It is one pointer, so that most results fit in registers.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Failure>);

/// Messages quote users' text with `{:?}` and paths with `quoted`, so that control characters never reach a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub kind: ErrorKind,
    pub message: String,
}

impl Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Failure { kind, message: message.into() }))
    }

    /// It is kept out of line, so that a function which can fail stays small enough to be inlined.
    #[cold]
    #[inline(never)]
    pub fn formatted(kind: ErrorKind, message: std::fmt::Arguments) -> Self {
        Self::new(kind, message.to_string())
    }

    pub fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        let kind = if cause.kind() == std::io::ErrorKind::NotFound { ErrorKind::NotFound } else { ErrorKind::Io };
        Self::new(kind, format!("cannot {action} {}: {cause}", quoted(&path)))
    }

    /// Says where the error happened, in front of the cause.
    #[cold]
    pub fn within(self, place: impl Display) -> Self {
        Self::new(self.kind, format!("{place}: {}", self.message))
    }
}

/// Returns an error of the given kind with a formatted message.
#[clippy::format_args]
macro_rules! fail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::base::Error::formatted($crate::base::ErrorKind::$kind, format_args!($($message)+)))
    };
}
pub(crate) use fail;

/// For validators: returns an internal error that states the invariant, unless it holds.
macro_rules! ensure {
    ($holds:expr, $($invariant:tt)+) => {
        if !$holds {
            $crate::base::fail!(Internal, "this does not hold: {}", format_args!($($invariant)+));
        }
    };
}
pub(crate) use ensure;
