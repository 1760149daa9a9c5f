//! What stands in for a function that can't be translated: calling it is a compile error that says why.
//!
//! Its `where` clause asks for a trait that nothing implements. The clause has a lifetime in it so
//! that rustc checks it at each call and not at the definition.

use super::{Printer, string};
use crate::emit::code::{Code, Writer, code};
use crate::text::{code_span, printable};

impl Printer<'_> {
    pub(super) fn left_out_function(&self, out: &mut Writer, signature: Code, reason: &str) {
        let number = self.reasons.binary_search(&reason).unwrap_or_default();
        out.line("///");
        out.line(format!("/// Left out: {}.", code_span(reason)));
        out.line(code!["pub ", signature]);
        out.open("where");
        out.line(format!("for<'a> &'a (): left_out::Reason{number},"));
        out.reopen("{");
        out.line("unreachable!()");
        out.close("}");
    }

    pub(super) fn left_out_reasons(&self, out: &mut Writer) {
        if self.reasons.is_empty() {
            return;
        }
        out.blank();
        out.open("mod left_out {");
        for (number, reason) in self.reasons.iter().enumerate() {
            let message = printable(&format!("{}: {reason}", self.module.name)).replace('{', "{{").replace('}', "}}");
            let fields = vec![
                code!["message = ", string(&message)],
                "label = \"this function was left out of the translation\"".into(),
            ];
            out.blank();
            out.line(code!["#[diagnostic::on_unimplemented", Code::list("(", fields, ")]")]);
            out.line(format!("pub trait Reason{number} {{}}"));
        }
        out.close("}");
    }
}
