//! The items of one module: its types, modules, `use` lines and impls.

use super::{
    Binding, ModuleId, Source, Visibility,
    definition::{Definition, Kind, has_attribute},
};
use crate::{
    cfg::Cfg,
    model::Position,
    scan::{body_of, is_punct, is_word, next_item},
};
use proc_macro2::{TokenStream, TokenTree};
use std::rc::Rc;
use syn::{
    Attribute,
    parse::{ParseStream, Parser},
};

impl Source {
    pub(super) fn read_items(&mut self, module: ModuleId, tokens: TokenStream) {
        self.each_item(module, tokens, &mut Self::item);
    }

    /// Gives `read` each item that is not just for tests.
    fn each_item(
        &mut self,
        module: ModuleId,
        tokens: TokenStream,
        read: &mut dyn FnMut(&mut Self, Head, &[TokenTree]),
    ) {
        let parse = |input: ParseStream<'_>| {
            let outer = self.modules[module].cfg.and(&Attribute::parse_inner(input)?)?;
            while !input.is_empty() {
                let attributes = Attribute::parse_outer(input)?;
                let visibility = self.visibility(module, &input.parse()?);
                let (cfg, tokens) = (outer.and(&attributes)?, next_item(input));
                if cfg.is_outside_tests() {
                    read(self, Head { module, attributes, visibility, cfg }, &tokens);
                }
            }
            Ok(())
        };
        let _ = parse.parse2(tokens);
    }

    pub(super) fn visibility(&self, module: ModuleId, declared: &syn::Visibility) -> Visibility {
        let syn::Visibility::Restricted(restricted) = declared else {
            return matches!(declared, syn::Visibility::Inherited).then_some(module);
        };
        let names = Vec::from_iter(
            restricted.path.segments.iter().map(|segment| segment.ident.to_string()),
        );
        let mut above = self.ancestors(module);
        match &*names[0] {
            "crate" => Vec::from_iter(above).into_iter().rev().nth(names.len() - 1),
            _ => above.nth(names.iter().filter(|name| *name == "super").count()),
        }
        .or(Some(module))
    }

    fn bind(&mut self, head: &Head, name: String, binding: Binding) {
        self.modules[head.module].names.entry(name).or_default().push((binding, head.visibility));
    }

    fn item(&mut self, head: Head, tokens: &[TokenTree]) {
        let word = |at: usize| {
            if let Some(TokenTree::Ident(word)) = tokens.get(at) {
                word.to_string()
            } else {
                String::new()
            }
        };
        match (&*word(0), tokens) {
            ("struct" | "enum" | "union", [_, name, ..]) => {
                self.define(head, name, Kind::Data(tokens.iter().cloned().collect()))
            }
            ("type", [_, name, rest @ .., _]) => {
                self.define(head, name, Kind::Alias(rest.iter().cloned().collect()))
            }
            ("mod", [_, _, body]) => self.module(&head, word(1), body_of(body)),
            ("use", [_, tree @ .., _]) => self.use_tree(&head, Vec::new(), tree),
            ("extern", [_, _, _, _, _, _]) if word(1) == "crate" => {
                self.bind(&head, word(4), Binding::Use(vec![word(2)]))
            }
            ("extern", [_, _, _, _]) if word(1) == "crate" => {
                self.bind(&head, word(2), Binding::Use(vec![word(2)]))
            }
            ("impl", _) => self.modules[head.module].impls.extend(implemented(tokens)),
            (_, [.., name, bang, TokenTree::Group(input)])
                if is_punct(bang, '!') && is_word(name, "bitflags") =>
            {
                self.each_item(head.module, input.stream(), &mut |source, head, tokens| {
                    if let [_, name, _, bits @ .., _] = tokens {
                        source.define(
                            head,
                            name,
                            Kind::Flags(bits.iter().map(ToString::to_string).collect()),
                        );
                    }
                });
            }
            (_, [.., name, bang, TokenTree::Group(input)])
                if is_punct(bang, '!') && is_word(name, "reflect_type") =>
            {
                let head_of_block = input
                    .stream()
                    .into_iter()
                    .take_while(|token| !is_punct(token, ',') && !is_punct(token, '<'));
                self.modules[head.module]
                    .reflected
                    .extend(head_of_block.last().map(|name| name.to_string()));
            }
            _ => {}
        }
    }

    fn define(&mut self, head: Head, name: &TokenTree, kind: Kind) {
        self.bind(&head, name.to_string(), Binding::Type(self.types.len()));
        let at = Position::of(name.span());
        self.types.push(Rc::new(Definition::new(
            name.to_string(),
            head.module,
            at,
            head.cfg,
            head.attributes,
            kind,
        )));
    }

    fn module(&mut self, head: &Head, name: String, body: Option<TokenStream>) {
        let parent = &self.modules[head.module];
        let (mut folder, mut file) =
            (parent.folder.join(name.trim_start_matches("r#")), parent.file.clone());
        if body.is_none() {
            let given =
                has_attribute(&head.attributes, "path").map(|path| file.with_file_name(path));
            file = given
                .clone()
                .or(Some(folder.with_extension("rs"))
                    .filter(|file| file.is_file() || *file == self.one_file))
                .unwrap_or_else(|| folder.join("mod.rs"));
            folder = given.and_then(|file| Some(file.parent()?.into())).unwrap_or(folder);
        }
        let module = self.add_module(head.module, &name, file, folder, head.cfg.clone());
        self.bind(head, name, Binding::Module(module));
        if let Some(body) = body {
            self.modules[module].is_read = true;
            self.read_items(module, body);
        }
    }

    fn use_tree(&mut self, head: &Head, mut path: Vec<String>, tokens: &[TokenTree]) {
        for (at, token) in tokens.iter().enumerate() {
            match token {
                _ if is_word(token, "as")
                    && let Some(name) = tokens.get(at + 1) =>
                {
                    return self.bind(head, name.to_string(), Binding::Use(path));
                }
                _ if is_word(token, "self") && !path.is_empty() => {}
                _ if is_punct(token, '*') => {
                    return self.modules[head.module].globs.push((path, head.visibility));
                }
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(branches) => {
                    let tokens = Vec::from_iter(branches.stream());
                    let branches = tokens
                        .split(|token| is_punct(token, ','))
                        .filter(|branch| !branch.is_empty());
                    return branches.for_each(|branch| self.use_tree(head, path.clone(), branch));
                }
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        if let Some(name) = path.last().cloned() {
            self.bind(head, name, Binding::Use(path));
        }
    }
}

/// What stands before an item.
struct Head {
    module: ModuleId,
    attributes: Vec<Attribute>,
    visibility: Visibility,
    /// With that of its module.
    cfg: Cfg,
}

/// The last names of the trait and of the type in `impl<…> a::Trait<…> for b::Type<…>`.
fn implemented(tokens: &[TokenTree]) -> Option<[String; 2]> {
    let mut depth = 0;
    let outside_brackets =
        tokens.iter().take_while(|token| !is_word(token, "where")).filter(|token| {
            depth += i32::from(is_punct(token, '<')) - i32::from(is_punct(token, '>'));
            depth == 0 && matches!(token, TokenTree::Ident(_))
        });
    let words = Vec::from_iter(outside_brackets.map(ToString::to_string));
    let keyword = words.iter().position(|word| word == "for")?;
    Some([words[keyword - 1].clone(), words.last()?.clone()])
}
