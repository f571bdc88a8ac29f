//! The vertices and edges of a Graphviz DOT file. Attributes are for drawing, and are skipped.
//!
//! The grammar is short, and reading it here gives each error its place in the file.

use std::borrow::Cow;

use super::arrows::Arrows;
use super::dot_tokens::{Token, Tokens};
use crate::base::{Result, Source};

const DEEPEST_SUBGRAPH: usize = 100;

/// Adds the file's graph.
pub(super) fn read(source: &Source, arrows: &mut Arrows) -> Result<()> {
    let mut parser = Parser { tokens: Tokens::new(source)?, arrows };
    parser.keyword("strict")?;
    parser.arrows.undirected = !parser.keyword("digraph")?;
    if parser.arrows.undirected && !parser.keyword("graph")? {
        let help = "a DOT file looks like `digraph { a -> b }`";
        return Err(parser.tokens.error("expected `digraph` or `graph`", help));
    }
    parser.body(0)?;
    parser.mark(";")?;
    if parser.tokens.next != Token::End {
        return Err(parser.tokens.error("the graph has ended", "keep one graph in the file"));
    }
    Ok(())
}

struct Parser<'a, 'b> {
    tokens: Tokens<'a>,
    arrows: &'b mut Arrows,
}

impl<'a> Parser<'a, '_> {
    /// `name? { statement* }`, giving the vertices that it mentions if it is a subgraph.
    fn body(&mut self, depth: usize) -> Result<Vec<u32>> {
        if depth > DEEPEST_SUBGRAPH {
            let message = format!("subgraphs nest deeper than the limit of {DEEPEST_SUBGRAPH}");
            return Err(self.tokens.error(&message, "flatten them"));
        }
        if !self.mark("{")? {
            self.name()?;
            self.expect("{")?;
        }
        let mut mentioned = Vec::new();
        while !self.mark("}")? {
            if !self.mark(";")? {
                self.statement(depth, &mut mentioned)?;
            }
            if depth == 0 {
                mentioned.clear();
            }
        }
        mentioned.sort_unstable();
        mentioned.dedup();
        Ok(mentioned)
    }

    fn statement(&mut self, depth: usize, mentioned: &mut Vec<u32>) -> Result<()> {
        if self.keyword("graph")? || self.keyword("node")? || self.keyword("edge")? {
            return self.attributes();
        }
        let mut tails = mentioned.len();
        self.endpoint(depth, mentioned)?;
        while let Token::Mark(edge @ ("->" | "--")) = self.tokens.next {
            if (edge == "--") != self.arrows.undirected {
                let help = "a `digraph` has `->`, and a `graph` has `--`";
                return Err(self.tokens.error("this edge is of the wrong kind", help));
            }
            self.tokens.advance()?;
            let heads = mentioned.len();
            self.endpoint(depth, mentioned)?;
            for &tail in &mentioned[tails..heads] {
                for &head in &mentioned[heads..] {
                    self.arrows.add(tail, head, None)?;
                }
            }
            tails = heads;
        }
        self.attributes()
    }

    /// Appends the vertices of a subgraph or of `a, b:port`. A setting, `a = b`, has none.
    fn endpoint(&mut self, depth: usize, mentioned: &mut Vec<u32>) -> Result<()> {
        if self.keyword("subgraph")? || self.tokens.next == Token::Mark("{") {
            mentioned.extend(self.body(depth + 1)?);
            return Ok(());
        }
        loop {
            let name = self.name()?;
            if self.mark("=")? {
                return self.name().map(drop);
            }
            mentioned.push(self.arrows.vertex(&name)?);
            while self.mark(":")? {
                self.name()?;
            }
            if !self.mark(",")? {
                return Ok(());
            }
        }
    }

    fn attributes(&mut self) -> Result<()> {
        while self.mark("[")? {
            while !self.mark("]")? {
                if !(self.mark("=")? || self.mark(",")? || self.mark(";")?) {
                    self.name()?;
                }
            }
        }
        Ok(())
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        let mut name = match self.tokens.next.clone() {
            Token::Bare(name) => name.into(),
            Token::Quoted(name) => name,
            Token::Mark(_) => {
                let help = "put a name that is more than letters and digits in double quotes";
                return Err(self.tokens.error("expected a name", help));
            }
            Token::End => {
                return Err(self
                    .tokens
                    .error("the file ends too soon", "close the graph with `}`"));
            }
        };
        self.tokens.advance()?;
        while self.mark("+")? {
            let Token::Quoted(more) = self.tokens.advance()? else {
                return Err(self
                    .tokens
                    .error("`+` joins quoted names only", "quote the whole name"));
            };
            name.to_mut().push_str(&more);
        }
        Ok(name)
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        let message = format!("expected `{mark}`");
        if self.mark(mark)? { Ok(()) } else { Err(self.tokens.error(&message, "add it here")) }
    }

    fn mark(&mut self, mark: &str) -> Result<bool> {
        self.take_if(self.tokens.next == Token::Mark(mark))
    }

    fn keyword(&mut self, keyword: &str) -> Result<bool> {
        self.take_if(
            matches!(self.tokens.next, Token::Bare(it) if it.eq_ignore_ascii_case(keyword)),
        )
    }

    fn take_if(&mut self, found: bool) -> Result<bool> {
        if found {
            self.tokens.advance()?;
        }
        Ok(found)
    }
}
