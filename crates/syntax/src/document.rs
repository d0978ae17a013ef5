//! Parsing a file in any dialect.

use crate::{
    diagnostic::reporter::Reporter,
    parser::Parser,
    source::SourceFile,
    toml::parse_toml,
    tree::{Dialect, Document},
};
use std::sync::Arc;

impl<'a> Document<'a> {
    /// The tree of a file that has been checked already, so that its problems are of no interest.
    pub fn of(file: &'a Arc<SourceFile>, dialect: Dialect) -> Self {
        let mut unheard = Reporter::new(file);
        match dialect {
            Dialect::Toml => parse_toml(&file.text, &mut unheard),
            Dialect::Ron | Dialect::Json => {
                Parser::new(&file.text, dialect, &mut unheard).document("")
            }
        }
    }
}
