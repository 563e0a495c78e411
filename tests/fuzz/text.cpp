// The small parsers of base, tree, http and agent.
#include <algorithm>

#include "agent/streams.hpp"
#include "base/glob.hpp"
#include "base/json.hpp"
#include "base/time.hpp"
#include "base/toml.hpp"
#include "base/unicode.hpp"
#include "fuzzing.hpp"
#include "http/events.hpp"
#include "http/message.hpp"
#include "tree/git_output.hpp"

namespace proctor {
namespace {

bool is_utf8(std::string_view text) { return first_invalid_utf8(text) == std::string_view::npos; }

void durations(std::string_view text) {
  const auto duration = parse_duration(text);
  if (!duration) return;
  REQUIRE(duration->count() > 0);
  REQUIRE(parse_duration(fmt::format("{}ms", duration->count())) == duration);
}

void unicode(std::string_view text) {
  // The JSON library decodes UTF-8 too, and drops or replaces what is not.
  const Json as_json(text);
  REQUIRE(is_utf8(text) ==
          (json_line(as_json) == as_json.dump(-1, ' ', false, Json::error_handler_t::ignore)));
  REQUIRE(is_utf8(valid_utf8(text)) && is_utf8(text) == (valid_utf8(text) == text));
  const std::string shown = printable(text);
  REQUIRE(is_utf8(shown) && printable(shown) == shown);
  REQUIRE(!shown.contains('\x1b') && !shown.contains('\r') && !shown.contains("\xc2\x9b"));

  const std::string little(text.substr(0, text.size() / 2 * 2));
  std::string big = little;
  for (std::size_t at = 0; at < big.size(); at += 2) std::swap(big[at], big[at + 1]);
  const std::string decoded = without_byte_order_mark("\xFF\xFE" + little);
  REQUIRE(!is_utf8(without_byte_order_mark("\xFF\xFE" + little + 'x')));
  REQUIRE(decoded == without_byte_order_mark("\xFE\xFF" + big));
  // So does it decode UTF-16, as escapes.
  std::string escapes;
  for (std::size_t at = 0; at < big.size(); at += 2)
    escapes += fmt::format("\\u{:02x}{:02x}", static_cast<unsigned char>(big[at]),
                           static_cast<unsigned char>(big[at + 1]));
  const auto expected = parse_json('"' + escapes + '"');
  REQUIRE(expected ? expected->get<std::string>() == decoded : !is_utf8(decoded));
}

void globs(std::string_view text) {
  const auto [pattern, path] = halves(text.substr(0, 200));
  REQUIRE(glob_matches("**", path));
  if (path.find_first_of("*?[\\") == std::string::npos) REQUIRE(glob_matches(path, path));
  if (!glob_matches(pattern, path)) return;
  REQUIRE(glob_matches("**/" + pattern, "a/b/" + path) && glob_matches(pattern + "/**", path));
  // Or else a walk would pass over a folder that holds a match.
  for (std::size_t at = path.find('/'); at != std::string::npos; at = path.find('/', at + 1))
    REQUIRE(glob_reaches_into(pattern, path.substr(0, at)));
}

void lines(std::string_view text) {
  constexpr std::size_t longest = 10;
  Strings expected;
  for (const std::string_view line : split(text, '\n'))
    expected.emplace_back(line.substr(0, longest));
  if (expected.back().empty()) expected.pop_back();
  for (std::string& line : expected)
    if (line.ends_with('\r')) line.pop_back();
  Strings found;
  LineSplitter splitter(longest, [&](std::string_view line) { found.emplace_back(line); });
  in_pieces(text, [&](std::string_view piece) { splitter.feed(piece); });
  splitter.finish();
  REQUIRE(found == expected);
}

std::size_t depth_of(const Json& value) {
  if (!value.is_structured()) return 0;
  std::size_t deepest = 0;
  for (const Json& child : value) deepest = std::max(deepest, depth_of(child));
  return deepest + 1;
}

void json(std::string_view text) {
  const auto value = parse_json(text);
  if (!value) return;
  // Only if the whole text was read can it stand inside another value.
  if (!text.starts_with("\xEF\xBB\xBF")) {
    const auto wrapped = std::string(497, '[') + std::string(text) + std::string(497, ']');
    REQUIRE(parse_json(wrapped).has_value() == (depth_of(*value) <= 3));
  }
  if (!value->is_object()) return;
  for (const auto& [key, child] : value->items()) {
    const auto written = parse_json(member_as_written(text, key));
    REQUIRE(written && *written == child);
  }
  REQUIRE(value->contains("absent") || member_as_written(text, "absent").empty());
}

void urls(std::string_view text) {
  const auto url = http::Url::parse(text);
  if (!url) return;
  REQUIRE(url->port >= 1 && url->port <= 65535);
  REQUIRE(!url->host.empty() && url->authority.contains(url->host));
  REQUIRE((url->authority + url->path).find_first_of(" \r\n@?#") == std::string::npos);
  REQUIRE(url->path.empty() || (url->path.starts_with('/') && !url->path.ends_with('/')));
  const auto again =
      http::Url::parse((url->tls ? "https://" : "http://") + url->authority + url->path);
  REQUIRE(again && again->host == url->host && again->port == url->port);
}

void events(std::string_view text) {
  Strings whole;
  Strings cut;
  http::EventReader([&](std::string_view data) { whole.emplace_back(data); }).feed(text);
  http::EventReader reader([&](std::string_view data) { cut.emplace_back(data); });
  in_pieces(text, [&](std::string_view piece) { reader.feed(piece); });
  REQUIRE(whole == cut);
  // Whatever came before, the next event is read as it was sent.
  const std::string_view data = text.substr(0, text.find_first_of("\r\n"));
  reader.feed("\n\n" + http::event_text("name", data));
  REQUIRE(cut.size() > whole.size() && cut.back() == data);
}

void client_streams(std::string_view text) {
  static const StreamFormat format = read_stream_format(Settings({.values = R"({
    "session": {"value": "session_id"},
    "message": [{"when": {"type": "result"}, "unless": {"is_error": true}, "value": "result"},
                {"when": {"type": "assistant"}, "value": "message.content.*.text", "pieces": true}],
    "error": {"when": {"is_error": true}, "value": ["result", "subtype"]},
    "cost": {"unless": {"models": {"*": {"known": false}}}, "value": "cost"},
    "tool_call": {"when": {"type": "call"}, "id": "id", "name": "call", "value": "call.*.args"}
  })"_json}));
  StreamReader reader(format, [](const StreamEvent& event) { REQUIRE(is_utf8(event.text())); });
  for (const std::string_view line : split(text, '\n')) reader.read(line);
  REQUIRE(reader.finish().usd.value_or(0) >= 0);
}

void sizes(std::string_view text) { REQUIRE(parse_size(text).value_or(1000) >= 1000); }

void git_output(std::string_view text) {
  REQUIRE(line_named_in(text) == 0 || text.contains("line "));
  for (const ChangedFile& file : parse_changed_files(text)) {
    REQUIRE(text.contains(file.path) && !file.path.contains('\0'));
  }
}

void toml_files(std::string_view text) {
  const auto document = parse_toml(text, "file");
  if (!document) return;
  // A header has 100 levels at most, each perhaps a list, and a key beneath it 100 more.
  for (const auto& [pointer, place] : document->places)
    REQUIRE(std::ranges::count(pointer, '/') <= 302);
}

}  // namespace

FUZZ_ONE_OF(durations, unicode, globs, lines, json, urls, events, client_streams, sizes, git_output,
            toml_files)

}  // namespace proctor
