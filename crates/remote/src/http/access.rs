//! Who is served. This is settled by the head of a request, before its body is read.

use super::{Refusal, message::RequestHead};
use crate::options::Options;
use std::net::IpAddr;

const FORBIDDEN: &str = "403 Forbidden";

/// Refuses a web page, unless it is allowed; and then returns its origin. `local` is the address that the client has reached.
pub fn check_origin_and_host<'h>(
    options: &Options,
    head: &'h RequestHead,
    local: IpAddr,
) -> Result<Option<&'h str>, Refusal> {
    let origin = head.headers.one("origin")?;
    let is_in = |allowed: &[String], text| allowed.iter().any(|one| one.eq_ignore_ascii_case(text));
    if origin.is_some_and(|origin| !is_in(&options.origins, origin)) {
        let message = "web pages are not served, unless the game allows their origin";
        return Err(Refusal::new(FORBIDDEN, message));
    }
    // A page can have its own name resolve to this machine. The browser then still sends that name.
    let host = match head.headers.one("host")? {
        Some(host) => without_port(host),
        None if head.is_old => return Ok(origin),
        None => return Err(Refusal::bad("the header `Host` is missing")),
    };
    let is_own = host.parse::<IpAddr>().is_ok_and(|named| {
        named.to_canonical().is_loopback() || named.to_canonical() == local.to_canonical()
    });
    let is_allowed = options.hosts.iter().any(|one| without_port(one).eq_ignore_ascii_case(host));
    if is_own || is_allowed || host.eq_ignore_ascii_case("localhost") {
        return Ok(origin);
    }
    let message =
        "this `Host` is not served; use the game's address, or have the game allow the name";
    Err(Refusal::new(FORBIDDEN, message))
}

/// Any port will do, as a tunnel may have forwarded it.
fn without_port(host: &str) -> &str {
    let is_port = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let name = match host.rsplit_once(':') {
        Some((name, port)) if is_port(port) && (name.ends_with(']') || !name.contains(':')) => name,
        _ => host,
    };
    name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name)
}

pub fn check_token(options: &Options, head: &RequestHead) -> Result<(), Refusal> {
    let Some(token) = &options.token else { return Ok(()) };
    let given = head.headers.one("authorization")?.and_then(|value| value.split_once(' '));
    let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    if given.is_some_and(|(_, given)| is_same_secret(token.as_bytes(), given.trim().as_bytes())) {
        return Ok(());
    }
    let message = "the token is missing or wrong; send it as `Authorization: Bearer TOKEN`";
    Err(Refusal::new("401 Unauthorized", message))
}

/// The time that this takes does not tell how much of a guess is right.
fn is_same_secret(secret: &[u8], guess: &[u8]) -> bool {
    let differences =
        secret.iter().zip(guess).fold(0, |all, (a, b)| std::hint::black_box(all | (a ^ b)));
    differences == 0 && secret.len() == guess.len()
}
