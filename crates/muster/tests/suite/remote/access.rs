//! Who gets in, and HTTP as clients really speak it.

use super::*;
use std::net::Ipv4Addr;

#[test]
fn it_listens_on_loopback_and_frees_its_port() {
    let mut game = fixture_game(Options::default());
    let address = game.server.address();
    assert_eq!(address.ip(), Ipv4Addr::LOCALHOST);
    assert_eq!(game.call("rpc.discover", Json::Null)["servers"][0]["url"], address.to_string());
    let taken = Server::start(&game.factory, Options::default().port(address.port())).unwrap_err();
    assert!(taken.summary().contains("another game may be running"), "{taken}");

    let entity = game.spawn(json!({}));
    let mut watch = game.watch("world.list_components+watch", json!({ "entity": entity }));
    drop(game.server);
    assert_eq!(watch.event(|| {}), None);
    Server::start(&game.factory, Options::default().port(address.port())).unwrap();
}

#[test]
fn options_that_would_let_in_too_much_are_refused() {
    let factory = fixture::Components::factory::<Hecs>();
    for (options, words) in [
        (Options::default().listen(Ipv4Addr::UNSPECIFIED), "needs a token"),
        (Options::default().listen(std::net::Ipv6Addr::UNSPECIFIED), "needs a token"),
        (Options::default().token(""), "the token is empty"),
        (Options::default().token("two\r\nlines"), "a header cannot hold"),
        (Options::default().allow_origin("*"), "not the origin of one site"),
        (Options::default().allow_origin("null"), "not the origin of one site"),
        (Options::default().allow_origin("https://*.example"), "not the origin of one site"),
    ] {
        assert!(
            Server::start(&factory, options.port(0)).unwrap_err().message().contains(words),
            "{words}"
        );
    }
    assert!(!format!("{:?}", Options::default().token("secret")).contains("secret"));
}

#[test]
fn a_token_is_needed_once_there_is_one() {
    let mut game = fixture_game(Options::default().token("open-sesame"));
    for (header, status) in [
        ("", 401),
        ("Authorization: Bearer open-sesam\r\n", 401),
        ("Authorization: Bearer open-sesame!\r\n", 401),
        ("Authorization: Bearer \r\n", 401),
        ("Authorization: Basic open-sesame\r\n", 401),
        ("Authorization: Bearer open-sesame\r\n", 200),
        ("authorization: bearer  open-sesame \r\n", 200),
    ] {
        let response = game.exchange(&discover(&format!("{HOST}{header}")));
        assert_eq!(
            (response.status, response.body.get("result").is_some()),
            (status, status == 200),
            "{header}"
        );
    }
}

#[test]
fn a_web_page_is_refused_unless_its_origin_is_allowed() {
    let mut game = fixture_game(Options::default().allow_origin("http://localhost:5173/"));
    let spawn = request("world.spawn_entity", json!({ "components": {} })).to_string();
    for origin in [
        "https://page.example",
        "null",
        "",
        "http://localhost",
        "http://localhost:51730",
        "http://localhost:5173.page.example",
    ] {
        let response = game.exchange(&post(
            &format!("{HOST}Origin: {origin}\r\nContent-Type: text/plain\r\n"),
            &spawn,
        ));
        assert!(response.status == 403 && !response.head.contains("Access-Control"), "{origin}");
    }
    let both = format!("{HOST}Origin: http://localhost:5173\r\nOrigin: https://page.example\r\n");
    assert_eq!(game.exchange(&post(&both, &spawn)).status, 400);
    assert!(game.world.is_empty());

    let allowed = format!("{HOST}Origin: http://localhost:5173\r\n");
    let preflight = game.exchange(format!("OPTIONS / HTTP/1.1\r\n{allowed}\r\n").as_bytes());
    assert!(
        preflight.status == 204
            && preflight.head.contains("Access-Control-Allow-Headers: Content-Type, Authorization")
    );
    assert!(
        game.exchange(&post(&allowed, &spawn))
            .head
            .contains("Access-Control-Allow-Origin: http://localhost:5173\r\n")
    );
    assert_eq!(game.world.len(), 1);
}

#[test]
fn a_foreign_host_is_refused() {
    let mut game = fixture_game(Options::default().allow_host("devkit.test"));
    for (host, status) in [
        ("127.0.0.1:15702", 200),
        ("LOCALHOST:1", 200),
        ("[::1]:15702", 200),
        ("[::1]", 200),
        ("Devkit.test:15702", 200),
        ("page.example", 403),
        ("page.example:15702", 403),
        ("localhost.page.example", 403),
        ("127.0.0.1.page.example", 403),
        ("localhost:80@page.example", 403),
        ("192.0.2.1", 403),
        ("", 403),
        ("localhost\r\nHost: page.example", 400),
    ] {
        assert_eq!(game.exchange(&discover(&format!("Host: {host}\r\n"))).status, status, "{host}");
    }
    assert_eq!(game.exchange(&discover("")).status, 400);
}

#[test]
fn read_only_refuses_every_method_that_writes() {
    let names = |game: &mut Served<Hecs>| {
        let methods = game.call("rpc.discover", Json::Null)["methods"].take();
        Vec::from_iter(
            methods.as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap().to_owned()),
        )
    };
    let mut game = fixture_game(Options::default().read_only());
    let entity = json!(number::<Hecs>(game.world.spawn((fixture::Body::default(),))));
    let reading = names(&mut game);
    let is_reading = |name: &String| {
        ["get", "list", "query", "schema", "discover", "muster.entities", "provenance", "save"]
            .iter()
            .any(|word| name.contains(word))
    };
    assert!(reading.iter().all(is_reading));
    for name in
        names(&mut fixture_game(Options::default())).iter().filter(|name| !reading.contains(name))
    {
        game.refuses(name, mutation(&entity, "Body", "mass", json!(2)), -32001, "read-only");
    }
    assert_eq!(game.get(&entity, "Body")["mass"], 1.0);
}

#[test]
fn no_request_names_a_file() {
    let mut game = fixture_game(Options::default());
    let entity = game.spawn(json!({ "Body": { "material": "stone/wet.mat" } }));
    game.refuses("muster.save", json!({ "path": "level.ron" }), -32602, "unknown field `path`");
    for path in ["../key", "/key", "C:\\key", "a/../../key", "file://key"] {
        game.refuses(
            "world.mutate_components",
            mutation(&entity, "Body", "material", json!(path)),
            -23402,
            "out of the assets folder",
        );
        game.refuses(
            "world.spawn_entity",
            json!({ "components": { "Body": { "material": path } } }),
            -23402,
            "out of the assets folder",
        );
    }
    // One that the game has put there itself does not stop other edits.
    game.world.get::<&mut fixture::Body>(game.entity(&entity)).unwrap().material =
        "../shared.mat".into();
    game.set(&entity, "Body", "mass", json!(3));
}

#[test]
fn bodies_come_in_any_framing_and_encoding() {
    let mut game = fixture_game(Options::default());
    let body = request("world.list_resources", Json::Null).to_string();
    let (start, rest) = body.split_at(9);
    let chunked = format!(
        "POST / HTTP/1.1\r\n{HOST}Transfer-Encoding: Chunked\r\n\r\n9;note\r\n{start}\r\n{:X}\r\n{rest}\r\n0\r\nAfter: 1\r\n\r\n",
        rest.len()
    );
    let old = format!("POST / HTTP/1.0\nContent-length:{}\n\n{body}", body.len());
    let utf16 =
        Vec::from_iter(format!("\u{feff}{body}\r\n").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [
        chunked.into_bytes(),
        old.into_bytes(),
        post(HOST, format!("\u{feff}{body}")),
        post(HOST, utf16),
    ] {
        assert_eq!(game.exchange(&bytes).body["result"], json!([]));
    }

    let mut socket = game.send(
        format!(
            "POST / HTTP/1.1\r\n{HOST}Expect: 100-continue\r\nContent-Length: {}\r\n\r\n",
            body.len()
        )
        .as_bytes(),
    );
    assert_eq!(socket.response(|| {}).status, 100);
    // The connection is kept, and takes requests that do not wait for each other.
    socket
        .0
        .write_all(&[body.as_bytes(), &discover(HOST), b"\r\n", &discover(HOST)].concat())
        .unwrap();
    let answers = [(); 3].map(|()| socket.response(|| game.frame()).body["result"].is_array());
    assert_eq!(answers, [true, false, false]);
}

#[test]
fn what_is_not_http_is_refused_with_the_cause() {
    let mut game = fixture_game(Options::default());
    let head = |headers: &str| format!("POST / HTTP/1.1\r\n{HOST}{headers}\r\n").into_bytes();
    for (bytes, status, words) in [
        (b"\x16\x03\x01\x02\x00".to_vec(), 400, "not https://"),
        (b"hello\r\n\r\n".to_vec(), 400, "not HTTP/1.1"),
        (head("Content-Length: +4\r\n"), 400, "not a number"),
        (head("Content-Length: 1\r\nContent-Length: 2\r\n"), 400, "given twice"),
        (head("Content-Length: 1\r\nTransfer-Encoding: chunked\r\n"), 400, "both given"),
        (head("Transfer-Encoding: gzip\r\n"), 501, "`chunked`"),
        (head("Transfer-Encoding: chunked\r\n\r\n1\r\nab"), 400, "longer than its size"),
        (head("Transfer-Encoding: chunked\r\n\r\nxyz"), 400, "its size"),
    ] {
        let response = game.exchange(&bytes);
        assert!(
            response.status == status
                && response.body["error"]["message"].as_str().unwrap().contains(words),
            "{response:?}"
        );
    }
}
