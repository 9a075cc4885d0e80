//! `solve lsp`, driven as an editor would.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{ErrorCode, Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::solve::assert_has;

const URI: &str = "file:///walk.puzzle";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    capabilities: Value,
}

impl Editor {
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, replies, capabilities: Value::Null };
        editor.capabilities = editor.request("initialize", json!({"capabilities": {}})).unwrap()["capabilities"].take();
        editor.notify("initialized", json!({}));
        let document = json!({"uri": URI, "languageId": "puzzle", "version": 0, "text": ""});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        editor.diagnostics();
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params));
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(1.into(), method.into(), params));
        match Message::read(&mut self.replies).unwrap() {
            Some(Message::Response(response)) => response.response_result,
            other => panic!("{other:?}"),
        }
    }

    fn diagnostics(&mut self) -> Vec<Value> {
        match Message::read(&mut self.replies).unwrap() {
            Some(Message::Notification(it)) => it.params["diagnostics"].as_array().unwrap().clone(),
            other => panic!("{other:?}"),
        }
    }

    /// Replaces the text, and gives its diagnostics.
    fn write(&mut self, text: &str) -> Vec<Value> {
        let change = json!({"textDocument": {"uri": URI, "version": 1}, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", change);
        self.diagnostics()
    }

    /// Writes a text in which `$` marks the cursor, and asks about it.
    fn ask(&mut self, feature: &str, marked: &str) -> Value {
        self.write(&marked.replace('$', ""));
        let before: Vec<_> = marked.split('$').next().unwrap().split('\n').collect();
        let position = json!({"line": before.len() - 1, "character": before[before.len() - 1].encode_utf16().count()});
        let options = json!({"tabSize": 8, "insertSpaces": false});
        let params = json!({"textDocument": {"uri": URI}, "position": position, "options": options});
        self.request(&format!("textDocument/{feature}"), params).unwrap()
    }

    fn hover(&mut self, marked: &str) -> String {
        self.ask("hover", marked)["contents"]["value"].as_str().unwrap().to_owned()
    }

    fn completions(&mut self, marked: &str) -> Vec<String> {
        let items = self.ask("completion", marked);
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // Waiting closes the server's input, as when an editor dies.
        self.server.wait().unwrap();
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn errors_come_and_go_as_the_text_changes() {
    let mut editor = Editor::start();
    let errors = editor.write("let a = 1\r\ngoal \"𝄞\" == \"\" && a == 1\r\nalways a = 1");
    assert_eq!((errors.len(), &errors[0]["range"], &errors[0]["severity"]), (2, &range(1, 16, 18), &json!(1)));
    assert_has(errors[0]["message"].as_str().unwrap(), "and a == 1");
    assert_has(editor.write("let length = 1\ngoal lenght == 1")[0]["message"].as_str().unwrap(), "`length`");
    assert_eq!(editor.write("let unused = 1\ngoal true")[0]["severity"], 2);
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": URI}}));
    assert!(editor.diagnostics().is_empty());
}

#[test]
fn constants_are_never_run() {
    let endless = "let n = sum(i * j % 7 for i in 0..10 ** 9 for j in 0..10 ** 9)\ngoal n > 0";
    assert!(Editor::start().write(endless).is_empty());
}

#[test]
fn hover_shows_types_comments_and_the_docs_of_built_ins() {
    let mut editor = Editor::start();
    let hover = editor.hover("# The <b>corner</b>.\nlet home = (1, 2)\nalways (\ngoal ho$me == home");
    assert_has(&hover, "home: (int, int)");
    assert_has(&hover, r"The \<b\>corner");
    assert_has(&editor.hover("goal g$cd(4, 6) == 2"), "`gcd(");
    assert_eq!(editor.ask("hover", "goal 1 $+ 1 == 2"), Value::Null);
}

#[test]
fn definition_respects_hiding() {
    let mut editor = Editor::start();
    assert_eq!(editor.ask("definition", "let d = 1\nmove go(d in 0..2) { cost = $d }")["range"], range(1, 8, 9));
    assert_eq!(editor.ask("definition", "let d = 1\nmove go(d in 0..2) {}\ngoal d$ > 0")["range"], range(0, 4, 5));
    assert_eq!(editor.ask("definition", "goal u$p == up"), Value::Null);
}

#[test]
fn completion_works_in_text_that_does_not_parse() {
    let mut editor = Editor::start();
    for unfinished in [
        "move go(step in 0..2) { x += $ }",
        "move go(step in 0..2) { x += max(1, $",
        "move go(step in 0..2) {\n  if x > st$\n}",
        "move go(step in 0..2) {\n  x = $\n",
        "move go(step in 0..2) as \"{$}\" {}",
        "move go {\n  for step in 0..2 { st$ }\n}",
        "fn unused(step) = $",
    ] {
        let text = format!("state {{ x = 0 }}\nfn f(other) = other\n{unfinished}\ngoal f(x) > 0\nlet later = 1");
        let names = editor.completions(&text);
        let offered = ["step", "x", "f", "len", "require", "other", "later"].map(|it| names.contains(&it.to_owned()));
        assert_eq!(offered, [true, true, true, true, true, false, false], "{unfinished}");
    }
    assert_eq!(editor.completions("enum Coin { penny, dime }\ngoal Coin.$"), ["penny", "dime"]);
    assert!(editor.completions("goal true # a$").is_empty());
}

#[test]
fn formatting_replaces_the_text_if_it_parses() {
    let mut editor = Editor::start();
    assert_eq!(editor.ask("formatting", "goal  1>0"), json!([{"range": range(0, 0, 9), "newText": "goal 1 > 0\n"}]));
    assert_eq!(editor.ask("formatting", "goal 1 > 0\n"), json!([]));
    assert_eq!(editor.ask("formatting", "goal ("), Value::Null);
    assert_eq!(editor.ask("formatting", "goal 1 > 0\r\n"), json!([]));
    assert_eq!(editor.ask("formatting", "goal  1>0\r\n")[0]["newText"], "goal 1 > 0\r\n");
}

#[test]
fn a_word_is_coloured_by_its_meaning() {
    let mut editor = Editor::start();
    let tokens = editor.ask("semanticTokens/full", "state { goal: int = 0 }\n goal abs(goal) # é");
    let data: Vec<usize> = serde_json::from_value(tokens["data"].clone()).unwrap();
    let legend = &editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let shown = data.chunks(5).map(|it| format!("{} {} {} {}", it[0], it[1], it[2], legend[it[3]].as_str().unwrap()));
    assert_eq!(
        shown.collect::<Vec<_>>().join(", "),
        "0 0 5 keyword, 0 8 4 property, 0 6 3 type, 0 4 1 operator, 0 2 1 number, \
         1 1 4 keyword, 0 5 3 function, 0 4 4 property, 0 6 3 comment"
    );
}

#[test]
fn bad_requests_are_refused_and_the_server_still_shuts_down() {
    let mut editor = Editor::start();
    assert_eq!(editor.request("textDocument/rename", json!({})).unwrap_err().code, ErrorCode::MethodNotFound as i32);
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, ErrorCode::InvalidParams as i32);
    let far = json!({"textDocument": {"uri": URI}, "position": {"line": 9, "character": 9}});
    assert_eq!(editor.request("textDocument/hover", far).unwrap(), Value::Null);
    editor.request("shutdown", Value::Null).unwrap();
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, ErrorCode::InvalidRequest as i32);
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn exit_without_a_shutdown_is_a_failure() {
    let mut editor = Editor::start();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn half_of_a_surrogate_pair_takes_one_column() {
    let mut editor = Editor::start();
    let change = json!({"textDocument": {"uri": URI, "version": 1}, "contentChanges": [{"text": "goal '?' == oops"}]});
    let body = json!({"method": "textDocument/didChange", "params": change}).to_string().replace('?', r"\ud83d");
    write!(editor.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    assert_eq!(editor.diagnostics()[0]["range"], range(0, 12, 16));
}
