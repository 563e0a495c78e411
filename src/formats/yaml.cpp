#include "formats/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <charconv>
#include <cmath>
#include <sstream>

#include <fmt/format.h>

#include "base/input.hpp"
#include "base/unicode.hpp"

namespace proctor {
namespace {

constexpr std::size_t largest_yaml = 16 * mebibyte;
constexpr std::size_t deepest_yaml = 64;
// Of all values once aliases are expanded, each reckoned at its text, its path and its upkeep.
constexpr std::size_t heaviest_yaml = 128 * mebibyte;
constexpr std::size_t weight_of_empty_value = 256;
constexpr std::string_view yaml_tag_prefix = "tag:yaml.org,2002:";

template <typename Number, typename... Base>
std::optional<Number> whole_text_as(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// By YAML 1.2's core schema, in which "no" is text. So is a number that JSON cannot hold.
Json plain_yaml_value(const std::string& text) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  std::string_view digits = text;
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  if (const auto whole = whole_text_as<std::int64_t>(digits, 10)) return *whole;
  if (text.starts_with("0x") || text.starts_with("0o")) {
    const auto whole = whole_text_as<std::uint64_t>(digits.substr(2), text[1] == 'x' ? 16 : 8);
    return whole ? Json(*whole) : Json(text);
  }
  const std::optional<double> number = whole_text_as<double>(digits);
  return number && std::isfinite(*number) ? Json(*number) : Json(text);
}

// The library's own tree keeps both of two equal keys, and lets an alias make a circle.
class YamlBuilder : public YAML::EventHandler {
 public:
  explicit YamlBuilder(const fs::path& path) : path_(path) {
    document_.places[""] = {.file = path};
  }
  TomlDocument take() { return std::move(document_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(has_begun_, true)) refuse(mark, "it holds more than one document");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(mark, anchor, {.value = nullptr});
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto named = anchored_.find(anchor);
    if (named == anchored_.end()) refuse(mark, "an alias lies within what it names");
    if (open_.size() + named->second.depth > deepest_yaml) refuse(mark, "it is nested too deep");
    weigh(mark, named->second.weight);
    add(mark, YAML::NullAnchor, named->second);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    expect_known(mark, tag);
    if (first_invalid_utf8(text) != std::string::npos) refuse(mark, "a text is not UTF-8");
    const bool is_text = tag == "!" || tag.ends_with(":str") || awaits_key();
    weigh(mark, text.size());
    add(mark, anchor,
        {.value = is_text ? Json(text) : plain_yaml_value(text),
         .weight = weight_of_empty_value + text.size()});
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, tag, anchor, Json::array());
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, tag, anchor, Json::object());
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Node {
    Json value;
    std::size_t weight = weight_of_empty_value;
    std::size_t depth = 0;
  };
  struct Collection {
    Node node;
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::string pointer;
    std::optional<std::string> key;  // whose value comes next
    Json merged = Json::array();     // the mappings of a "<<" key
  };

  // An exception is the only way to stop the library's parser.
  [[noreturn]] static void refuse(const YAML::Mark& mark, const std::string& why) {
    throw YAML::ParserException(mark, why);
  }

  static void expect_known(const YAML::Mark& mark, const std::string& tag) {
    static const Strings known{"str", "int", "float", "bool", "seq", "map"};
    if (tag.size() <= 1 || (tag.starts_with(yaml_tag_prefix) &&
                            std::ranges::count(known, tag.substr(yaml_tag_prefix.size())) > 0)) {
      return;
    }
    refuse(mark, "it has the tag " + abridge(tag, 60));
  }

  void weigh(const YAML::Mark& mark, std::size_t more) {
    weight_ += more;
    if (weight_ > heaviest_yaml) refuse(mark, "it holds too much, once its aliases are expanded");
  }

  [[nodiscard]] bool awaits_key() const {
    return !open_.empty() && open_.back().node.value.is_object() && !open_.back().key;
  }

  [[nodiscard]] std::string next_pointer() const {
    if (open_.empty()) return {};
    const Collection& parent = open_.back();
    const std::string step = parent.key.value_or(std::to_string(parent.node.value.size()));
    return parent.pointer + (Json::json_pointer() / step).to_string();
  }

  void note_place(const YAML::Mark& mark) {
    std::string pointer = next_pointer();
    weigh(mark, pointer.size() + weight_of_empty_value);
    document_.places.try_emplace(std::move(pointer), Place{.file = path_, .line = mark.line + 1});
  }

  void open(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor, Json empty) {
    expect_known(mark, tag);
    if (open_.size() >= deepest_yaml) refuse(mark, "it is nested too deep");
    open_.push_back({.node = {.value = std::move(empty)},
                     .mark = mark,
                     .anchor = anchor,
                     .pointer = next_pointer()});
  }

  void close() {
    Collection done = std::move(open_.back());
    open_.pop_back();
    for (const Json& other : done.merged) {
      if (!other.is_object()) refuse(done.mark, R"("<<" takes a mapping, or a list of them)");
      done.node.value.insert(other.begin(), other.end());
    }
    add(done.mark, done.anchor, std::move(done.node));
  }

  void add_key(const YAML::Mark& mark, const Json& key) {
    if (!key.is_string()) refuse(mark, "a key is not text");
    Collection& parent = open_.back();
    parent.key = key.get<std::string>();
    if (parent.node.value.contains(*parent.key) || (key == "<<" && !parent.merged.empty()))
      refuse(mark, fmt::format("the key \"{}\" is given twice", abridge(*parent.key, 60)));
    note_place(mark);
  }

  void add(const YAML::Mark& mark, YAML::anchor_t anchor, Node node) {
    if (anchor != YAML::NullAnchor) {
      weigh(mark, node.weight);
      anchored_[anchor] = node;
    }
    if (open_.empty()) {
      if (!node.value.is_object()) refuse(mark, "its top is not a mapping of keys to values");
      document_.values = std::move(node.value);
      return;
    }
    Collection& parent = open_.back();
    parent.node.weight += node.weight;
    parent.node.depth = std::max(parent.node.depth, node.depth + 1);
    if (awaits_key()) {
      add_key(mark, node.value);
    } else if (!parent.key) {
      note_place(mark);
      parent.node.value.push_back(std::move(node.value));
    } else if (const std::string key = std::exchange(parent.key, {}).value_or(""); key != "<<") {
      parent.node.value[key] = std::move(node.value);
    } else {
      parent.merged = node.value.is_array() ? node.value : Json::array({node.value});
    }
  }

  fs::path path_;
  TomlDocument document_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  std::size_t weight_ = 0;
  bool has_begun_ = false;
};

// The library's own message names nothing that an editor does not show.
std::string yaml_remedy(std::string_view text) {
  if (text.contains("\n\t")) return "mend the file there; YAML is indented with spaces, not tabs";
  if (text.contains("\u00A0"))
    return "mend the file there; it holds no-break spaces, as text from a web page may";
  return "mend the file there";
}

Failure too_large_for_yaml(const fs::path& path) {
  return bad_input({.file = path}, "this is over " + describe_size(largest_yaml),
                   "split it into smaller files");
}

}  // namespace

Result<TomlDocument> parse_yaml(std::string_view text, const fs::path& path) {
  if (text.size() > largest_yaml) return too_large_for_yaml(path);
  YamlBuilder builder(path);
  try {
    std::istringstream stream{std::string(text)};
    YAML::Parser parser(stream);
    // The second call is there to find a second document.
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    return bad_input({.file = path, .line = std::max(error.mark.line + 1, 0)},
                     printable("this YAML cannot be read: " + error.msg), yaml_remedy(text));
  }
  return builder.take();
}

Result<TomlDocument> read_yaml_file(const fs::path& path) {
  return parse_yaml(TRY(read_text_up_to(path, largest_yaml)), path);
}

Result<> yaml_verdict(const Settings& settings) {
  Result<> verdict = settings.verdict();
  if (verdict) return verdict;
  std::string& remedy = verdict.error().remedy;
  remedy = remedy.contains("[[") ? "begin each one with a dash" : replace_all(remedy, " = ", ": ");
  return verdict;
}

}  // namespace proctor
