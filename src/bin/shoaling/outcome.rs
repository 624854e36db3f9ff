//! What a command ends in.

pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;
