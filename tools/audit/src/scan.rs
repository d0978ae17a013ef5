//! Finding the macro calls in a file, and parsing their input with syn. The code between them is
//! passed over, so a mistake there hides nothing.

use crate::{
    Finding,
    cfg::Cfg,
    comments,
    model::{Block, Declarations, Group, Item, Line, Named, Position},
};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{
    Attribute, Ident, LitStr, Path, Token, Type, Visibility, braced, bracketed,
    ext::IdentExt,
    parse::{ParseStream, Parser},
    punctuated::Punctuated,
    spanned::Spanned,
    token,
};

pub fn scan(text: &str, findings: &mut Vec<Finding>) -> Result<Declarations, Finding> {
    let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
        Finding::error(Position::of(error.span()), "cannot read on from here: a bracket, string or comment is not closed, or is closed twice".into())
    })?;
    let mut scanner = Scanner { found: Declarations::default(), findings };
    scanner.found.comments = comments::find(text, tokens.clone());
    scanner.parse(tokens, |scanner, input| scanner.items(input, &Cfg::ALWAYS));
    let mut found = scanner.found;
    let sections: Vec<_> =
        found.comments.iter().filter_map(|c| Some((c.at, comments::section_title(c)?))).collect();
    for block in &mut found.blocks {
        block.section = sections
            .iter()
            .rfind(|section| section.0 < block.item.at)
            .map(|section| section.1.to_owned());
    }
    Ok(found)
}

struct Scanner<'a> {
    found: Declarations,
    findings: &'a mut Vec<Finding>,
}

impl Scanner<'_> {
    fn parse(
        &mut self,
        tokens: TokenStream,
        parse: impl FnOnce(&mut Self, ParseStream<'_>) -> syn::Result<()>,
    ) {
        let outcome = (|input: ParseStream<'_>| parse(self, input)).parse2(tokens);
        if let Err(error) = outcome {
            self.found.damaged = true;
            self.findings.push(Finding::error(
                Position::of(error.span()),
                format!("cannot read this declaration: {error}"),
            ));
        }
    }

    fn items(&mut self, input: ParseStream<'_>, outer: &Cfg) -> syn::Result<()> {
        let outer = outer.and(&Attribute::parse_inner(input)?)?;
        while !input.is_empty() {
            let start = Position::of(input.span());
            let cfg = outer.and(&Attribute::parse_outer(input)?)?;
            self.item(&next_item(input), cfg, start);
        }
        Ok(())
    }

    fn item(&mut self, tokens: &[TokenTree], cfg: Cfg, start: Position) {
        match tokens {
            [.., name, bang, TokenTree::Group(input)] if is_punct(bang, '!') => {
                if is_word(name, "reflect_type") {
                    let ends = [start, Position::of(input.span_close())];
                    self.parse(input.stream(), |scanner, input| scanner.block(input, cfg, ends));
                } else if is_word(name, "register_components") {
                    self.found.has_list = true;
                    self.parse(input.stream(), |scanner, input| scanner.list(input, &cfg, start));
                }
            }
            [.., keyword, _, body]
                if is_word(keyword, "mod")
                    && let Some(body) = body_of(body) =>
            {
                self.parse(body, |scanner, input| scanner.items(input, &cfg));
            }
            _ if tokens.iter().any(|token| is_word(token, "use")) => self.renames(tokens.to_vec()),
            _ => {
                let alias = tokens
                    .iter()
                    .position(|token| is_word(token, "type"))
                    .map(|at| &tokens[at + 1..]);
                if let Some([name, equals, ty @ .., _]) = alias
                    && is_punct(equals, '=')
                {
                    self.found
                        .renames
                        .push((name.to_string(), ty.iter().map(ToString::to_string).collect()));
                }
            }
        }
    }

    fn renames(&mut self, tokens: Vec<TokenTree>) {
        for window in tokens.windows(3).filter(|window| is_word(&window[1], "as")) {
            self.found.renames.push((window[2].to_string(), window[0].to_string()));
        }
        tokens
            .iter()
            .filter_map(body_of)
            .for_each(|inner| self.renames(inner.into_iter().collect()));
    }

    fn block(&mut self, input: ParseStream<'_>, cfg: Cfg, ends: [Position; 2]) -> syn::Result<()> {
        let path = Path::parse_mod_style(input)?;
        if input.peek(Token![<]) {
            return Err(input.error("a generic instance needs a name of its own: `reflect_type!(Fuse as Timer<f32>, …)`"));
        }
        let ty = match input.parse::<Option<Token![as]>>()? {
            Some(_) => written(&input.parse::<Type>()?),
            None => written(&path),
        };
        let name = path
            .segments
            .last()
            .map(|segment| segment.ident.unraw().to_string())
            .unwrap_or_default();
        let item = rest_of_item(input, "type".into(), name, Position::of(path.span()), ends, cfg)?;
        self.found.blocks.push(Block { item, ty, section: None, lines: Vec::new() });
        Ok(())
    }

    fn list(&mut self, input: ParseStream<'_>, cfg: &Cfg, start: Position) -> syn::Result<()> {
        Attribute::parse_outer(input)?;
        let _: (Visibility, Token![struct], Ident) =
            (input.parse()?, input.parse()?, input.parse()?);
        while !input.is_empty() && !input.peek(token::Brace) {
            input.parse::<TokenTree>()?;
        }
        let close = self.groups(input, cfg, &[])?;
        self.found.list.get_or_insert([start, close]);
        while !input.is_empty() {
            self.setting(input)?;
        }
        Ok(())
    }

    /// `name = value;`, after the groups.
    fn setting(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let (name, _, value): (Ident, Token![=], TokenTree) =
            (input.parse()?, input.parse()?, input.parse()?);
        let types = || {
            let TokenTree::Group(list) = &value else {
                return Err(syn::Error::new(value.span(), "expected `[`"));
            };
            let types = Punctuated::<Type, Token![,]>::parse_terminated.parse2(list.stream())?;
            Ok(Vec::from_iter(
                types.iter().map(|ty| Named { text: written(ty), at: Position::of(ty.span()) }),
            ))
        };
        match &*name.to_string() {
            "modules" => {
                self.found.modules.extend(types()?);
                if let TokenTree::Group(list) = &value {
                    self.found.modules_close.get_or_insert(Position::of(list.span_close()));
                }
            }
            "left_out" => self.found.left_out.extend(types()?),
            "unreflected" if is_word(&value, "deny") => self.found.denies_unreflected = true,
            "unreflected" if !is_word(&value, "warn") => {
                return Err(syn::Error::new(value.span(), "expected `deny` or `warn`"));
            }
            _ => {}
        }
        input.parse::<Option<Token![;]>>().map(drop)
    }

    /// Returns the place of the brace that closes them.
    fn groups(
        &mut self,
        outer: ParseStream<'_>,
        cfg: &Cfg,
        path: &[String],
    ) -> syn::Result<Position> {
        let input;
        let braces = braced!(input in outer);
        while !input.is_empty() {
            let cfg = cfg.and(&Attribute::parse_outer(&input)?)?;
            let (name, _) = (Ident::parse_any(&input)?, input.parse::<Token![:]>()?);
            let path = [path, &[name.unraw().to_string()]].concat();
            if input.peek(token::Brace) {
                self.groups(&input, &cfg, &path)?;
            } else {
                let at = Position::of(name.span());
                self.found.groups.push(Group { path, at, close: at });
                let close = self.lines(&input, &cfg)?;
                self.found.groups.last_mut().into_iter().for_each(|group| group.close = close);
            }
            comma_or_end(&input)?;
        }
        Ok(Position::of(braces.span.close()))
    }

    /// The lines of the next group. Returns the place of the bracket that closes them.
    fn lines(&mut self, outer: ParseStream<'_>, cfg: &Cfg) -> syn::Result<Position> {
        let input;
        let brackets = bracketed!(input in outer);
        while !input.is_empty() {
            let start = Position::of(input.span());
            let cfg = cfg.and(&Attribute::parse_outer(&input)?)?;
            let (at, ty) = (Position::of(input.span()), written(&input.parse::<Type>()?));
            self.found.lines.push(Line {
                ty,
                at,
                start,
                cfg,
                group: self.found.groups.len() - 1,
                blocks: Vec::new(),
            });
            comma_or_end(&input)?;
        }
        Ok(Position::of(brackets.span.close()))
    }
}

/// One item: up to a `;`, or through its first braces or its macro's brackets.
pub fn next_item(input: ParseStream<'_>) -> Vec<TokenTree> {
    let mut tokens = Vec::new();
    while let Ok(token) = input.parse::<TokenTree>() {
        let is_body =
            matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        let ends =
            is_punct(&token, ';') || is_body && !tokens.iter().any(|token| is_word(token, "use"));
        tokens.push(token);
        if ends || matches!(&tokens[..], [.., bang, TokenTree::Group(_)] if is_punct(bang, '!')) {
            break;
        }
    }
    tokens
}

fn comma_or_end(input: ParseStream<'_>) -> syn::Result<()> {
    if input.is_empty() { Ok(()) } else { input.parse::<Token![,]>().map(drop) }
}

/// What follows an item's name: a label, attributes, and a body of more items.
fn rest_of_item(
    input: ParseStream<'_>,
    kind: String,
    name: String,
    at: Position,
    [start, close]: [Position; 2],
    cfg: Cfg,
) -> syn::Result<Item> {
    let mut item = Item {
        kind,
        name,
        at,
        start,
        close,
        body: None,
        cfg,
        attributes: Vec::new(),
        written: Vec::new(),
        members: Vec::new(),
        open: false,
    };
    while !input.is_empty() {
        input.parse::<Token![,]>()?;
        if input.peek(token::Brace) {
            let body;
            let braces = braced!(body in input).span;
            item.body = Some([braces.open(), braces.close()].map(Position::of));
            members(&body, &mut item)?;
            continue;
        }
        let tokens = until_comma(input)?;
        if !tokens.is_empty() {
            item.written.push(written(&TokenStream::from_iter(tokens.iter().cloned())));
        }
        // The compiler judges the attributes. Here it is enough to find their keys and plain values.
        match &tokens[..] {
            [TokenTree::Ident(key), equals, value @ ..] if is_punct(equals, '=') => {
                let value: TokenStream = value.iter().cloned().collect();
                let text = syn::parse2::<LitStr>(value.clone())
                    .map_or_else(|_| written(&value), |text| text.value());
                item.attributes.push((key.to_string(), Some(text)));
            }
            [TokenTree::Ident(key), ..] => item.attributes.push((key.to_string(), None)),
            _ => {}
        }
    }
    Ok(item)
}

fn members(input: ParseStream<'_>, owner: &mut Item) -> syn::Result<()> {
    while !input.is_empty() {
        if input.parse::<Option<Token![..]>>()?.is_some() {
            owner.open = true;
            continue;
        }
        let start = Position::of(input.span());
        let cfg = owner.cfg.and(&Attribute::parse_outer(input)?)?;
        let call: syn::Macro = input.parse()?;
        input.parse::<Token![;]>()?;
        let kind = call
            .path
            .segments
            .last()
            .map(|segment| segment.ident.to_string().replace("reflect_", ""))
            .unwrap_or_default();
        let close = Position::of(call.delimiter.span().close());
        owner.members.push(call.parse_body_with(|input: ParseStream<'_>| {
            let (at, head) = (Position::of(input.span()), until_comma(input)?);
            // A method begins `fn name`, and a migration `from = 1`.
            let name = head.get(match &*kind {
                "method" => 1,
                "migration" => 2,
                _ => 0,
            });
            let name =
                name.ok_or_else(|| input.error("expected a name"))?.to_string().replace("r#", "");
            rest_of_item(input, kind, name, at, [start, close], cfg)
        })?);
    }
    Ok(())
}

fn until_comma(input: ParseStream<'_>) -> syn::Result<Vec<TokenTree>> {
    let mut tokens = Vec::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        tokens.push(input.parse()?);
    }
    Ok(tokens)
}

/// The source text on one line.
pub fn written(syntax: &impl Spanned) -> String {
    syntax.span().source_text().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn is_punct(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

pub fn body_of(token: &TokenTree) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group.stream()),
        _ => None,
    }
}
