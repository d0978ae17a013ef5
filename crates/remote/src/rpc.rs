//! JSON-RPC 2.0, as Bevy speaks it: requests, answers and error codes.

use crate::{
    json::{self, Json},
    limits::BATCH,
};
use muster_core::{Error, ErrorKind};
use muster_syntax::{Diagnostic, Diagnostics, SourceFile};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::path::Path;

pub mod code {
    /// Bevy gives this for malformed JSON too.
    pub const BAD_REQUEST: i32 = -32600;
    pub const UNKNOWN_METHOD: i32 = -32601;
    pub const BAD_PARAMS: i32 = -32602;
    pub const NO_ENTITY: i32 = -23401;
    pub const COMPONENT: i32 = -23402;
    pub const NO_COMPONENT: i32 = -23403;
    pub const OWN_PARENT: i32 = -23404;
    pub const RESOURCE: i32 = -23501;
    pub const NO_RESOURCE: i32 = -23502;
    /// Muster's own are in the range that JSON-RPC leaves to servers.
    pub const READ_ONLY: i32 = -32001;
    pub const LIMIT: i32 = -32002;
    pub const REFUSED: i32 = -32003;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RpcError {
    pub code: i32,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Json>,
}

impl RpcError {
    pub fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: None }
    }

    /// The same error, if what it is about is a resource.
    pub fn of_resource(self) -> Self {
        match self.code {
            code::COMPONENT => Self { code: code::RESOURCE, ..self },
            _ => self,
        }
    }

    pub fn of_diagnostics(problems: &Diagnostics) -> Self {
        let errors = problems.iter().filter(|one| one.is_error()).map(one_line);
        Self::new(code::REFUSED, Vec::from_iter(errors).join("\n"))
    }
}

/// A diagnostic with its place, but without the excerpt of the file.
pub fn one_line(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.location().and_then(|at| Some((at.path().display(), at.position()?)));
    let place = place.map(|(path, (line, column))| format!("{path}:{line}:{column}: "));
    place.unwrap_or_default() + &diagnostic.summary()
}

impl From<Error> for RpcError {
    fn from(error: Error) -> Self {
        let code = match error.kind() {
            ErrorKind::NoSuchEntity => code::NO_ENTITY,
            ErrorKind::Cycle => code::OWN_PARENT,
            _ => code::COMPONENT,
        };
        let data =
            serde_json::json!({ "kind": format!("{:?}", error.kind()), "path": error.path() });
        Self { code, message: error.to_string(), data: Some(data) }
    }
}

#[derive(Debug)]
pub struct Request {
    /// Bevy answers a request that has none, too.
    pub id: Option<Json>,
    /// An error if the request is malformed.
    pub call: Result<Call, RpcError>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    jsonrpc: String,
    pub method: String,
    #[serde(default)]
    pub params: Option<Json>,
}

impl Call {
    pub fn is_watch(&self) -> bool {
        self.method.contains("+watch")
    }
}

#[derive(Debug)]
pub struct Body {
    pub requests: Vec<Request>,
    pub is_batch: bool,
}

impl Body {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, RpcError> {
        let malformed = |why: String| RpcError::new(code::BAD_REQUEST, why);
        let file = SourceFile::decode(Path::new(""), bytes)
            .map_err(|why| malformed(format!("the body cannot be read: {}", why.summary())))?;
        let (all, is_batch) = match json::parse(&file.text) {
            Ok(Json::Array(all)) if all.len() > BATCH => {
                let message = format!("a batch has at most {BATCH} requests, not {}", all.len());
                return Err(RpcError::new(code::LIMIT, message));
            }
            Ok(Json::Array(all)) => (all, true),
            Ok(one) => (vec![one], false),
            Err(why) => return Err(malformed(format!("the body is not valid JSON: {why}"))),
        };
        Ok(Self { requests: all.into_iter().map(Request::parse).collect(), is_batch })
    }
}

impl Request {
    fn parse(mut json: Json) -> Self {
        let id = json.as_object_mut().and_then(|keys| keys.remove("id"));
        let call = match json.is_object().then(|| serde_json::from_value::<Call>(json)) {
            Some(Ok(call)) if call.jsonrpc == "2.0" => Ok(call),
            Some(Ok(_)) => Err("`jsonrpc` must be \"2.0\"".into()),
            Some(Err(why)) => Err(why.to_string()),
            None => {
                Err("a request is an object with `jsonrpc`, `method`, `params` and `id`".into())
            }
        };
        Self { id, call: call.map_err(|why: String| RpcError::new(code::BAD_REQUEST, why)) }
    }
}

pub fn params<T: DeserializeOwned>(params: Option<Json>) -> Result<T, RpcError> {
    serde_json::from_value(params.unwrap_or_else(|| serde_json::Map::new().into()))
        .map_err(|why| RpcError::new(code::BAD_PARAMS, format!("bad `params`: {why}")))
}

/// Appends a value that always can be written: all keys of its maps are text.
pub fn write(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("writing to memory does not fail");
}

/// Appends an answer up to where its `result` or its `error` starts. A `}` ends it.
pub fn begin_answer(out: &mut Vec<u8>, id: Option<&Json>, key: &str) {
    out.extend(br#"{"jsonrpc":"2.0","#);
    if let Some(id) = id {
        out.extend(br#""id":"#);
        write(out, id);
        out.push(b',');
    }
    write(out, key);
    out.push(b':');
}

pub fn answer(id: Option<&Json>, outcome: &Result<Json, RpcError>) -> Vec<u8> {
    let mut out = Vec::new();
    begin_answer(&mut out, id, if outcome.is_ok() { "result" } else { "error" });
    match outcome {
        Ok(result) => write(&mut out, result),
        Err(error) => write(&mut out, error),
    }
    out.push(b'}');
    out
}
