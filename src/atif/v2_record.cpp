#include "atif/v2_record.hpp"

#include <cmath>

#include <fmt/format.h>

#include "atif/v2_fields.hpp"

namespace proctor::atif {
namespace {

// To JSON Schema, 2.0 is a whole number; and Protocol Buffers writes one in quotes.
std::optional<std::int64_t> whole_number_meant(const Json& value, Strictness strictness) {
  if (value.is_string() && strictness == Strictness::of_a_reader)
    return parse_integer(value.get_ref<const std::string&>());
  if (!value.is_number_float()) return std::nullopt;
  const double number = value;
  if (std::trunc(number) != number || std::abs(number) > 1e18) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

class RecordChecker {
 public:
  explicit RecordChecker(Findings& findings) : findings_(findings) {}

  void visit(std::string_view object, Json& value, const std::string& path, bool is_partial) {
    is_partial = is_partial || object == "event" || object == "manifest";
    drop_strays(object, value, path);
    for (const V2Field& field : v2_fields_of(object)) {
      const bool is_due =
          field.need == Need::always || (field.need == Need::once_consolidated && !is_partial);
      const auto found = value.find(field.name);
      if (found == value.end() && !is_due) continue;
      const std::string place = fmt::format("{}.{}", path, field.name);
      expect(found != value.end(), place, "is missing");
      if (found != value.end()) visit_value(field.shape, *found, place, is_partial);
    }
    check_rules(object, value, path);
  }

 private:
  void expect(bool holds, const std::string& path, std::string_view otherwise) {
    findings_.problems.expect(holds, path, otherwise);
  }

  void drop_strays(std::string_view object, Json& value, const std::string& path) {
    const bool drops_nulls = findings_.strictness == Strictness::of_a_reader;
    for (auto it = value.begin(); it != value.end();) {
      const bool is_known = find_v2_field(object, it.key()) != nullptr;
      if (!is_known) {
        findings_.prefer(false, fmt::format("{}.{}", path, it.key()),
                         "is no field of ATIF v2.0; your own go in `extensions`", "passed over");
      }
      it = !is_known || (drops_nulls && it->is_null()) ? value.erase(it) : std::next(it);
    }
  }

  void visit_value(const Shape& shape, Json& value, const std::string& path, bool is_partial) {
    if (!shape.kind.fits(value)) {
      const auto number = whole_number_meant(value, findings_.strictness);
      const bool fits = number && shape.kind.fits(*number);
      expect(fits, path, fmt::format("must be {}", shape.kind.description));
      if (fits) value = *number;
    } else if (shape.holds.empty()) {
      return;
    } else if (value.is_object() && shape.joining != Joining::by_key) {
      visit(shape.holds, value, path, is_partial);
    } else {
      for (const auto& [key, entry] : value.items())
        visit(shape.holds, entry, fmt::format("{}[{}]", path, key), is_partial);
    }
  }

  void check_rules(std::string_view object, Json& value, const std::string& path) {
    if (object.ends_with(" record")) {
      const std::string_view type = object.substr(0, object.find(' '));
      expect(!value.contains("type") || text_member(value, "type") == type, path + ".type",
             fmt::format(R"(must be "{}")", type));
    }
    if (object == "part" || object == "canonical") check_variant(object, value, path);
    if (object == "meta") check_version(value, path + ".schema_version");
    if (object == "metrics") check_tokens(value, path);
    if (object == "event") check_payload(value, path);
    if (object == "event record") check_routing(value, path);
  }

  void check_variant(std::string_view object, const Json& value, const std::string& path) {
    const Strings variants = variants_in(object, value);
    expect(variants.size() == 1, path,
           variants.empty() ? "has nothing that says what it is"
                            : "may have only one of: " + join(variants, ", "));
    if (variants.size() != 1 || !value.contains("type")) return;
    const std::string type = derived_type(object, value);
    const Strings allowed =
        variants[0] == "source" ? Strings{"image", "audio", "video", "document"} : Strings{type};
    expect(std::ranges::count(allowed, text_member(value, "type")) > 0, path + ".type",
           fmt::format(R"(must be "{}")", type));
  }

  void check_version(Json& meta, const std::string& path) {
    constexpr const char* known = "ATIF-v2.0";
    const std::string version = text_member(meta, "schema_version");
    if (version.starts_with("ATIF-v2.")) {
      findings_.prefer(version == known, path, "is later than ATIF-v2.0", "read as that");
      meta["schema_version"] = known;
    } else {
      expect(!meta.contains("schema_version"), path, R"(must be "ATIF-v2.0")");
    }
  }

  void check_tokens(const Json& metrics, const std::string& path) {
    const auto tokens = [&](const char* name) {
      return static_cast<double>(integer_member(metrics, name));
    };
    expect(!metrics.contains("input_tokens") ||
               tokens("input_tokens") >= tokens("cache_read_tokens") + tokens("cache_write_tokens"),
           path + ".input_tokens", "must include the tokens read from and written to the cache");
    expect(
        !metrics.contains("output_tokens") || tokens("output_tokens") >= tokens("reasoning_tokens"),
        path + ".output_tokens", "must include the reasoning tokens");
  }

  void check_payload(Json& event, const std::string& path) {
    const std::size_t payloads = event.count("session") + event.count("trajectory") +
                                 event.count("step") + event.count("action");
    expect(payloads == 1 || (payloads == 0 && event.contains("branch")), path,
           "must have one of session, trajectory, step and action, or a branch alone");
    if (payloads == 0 || event.contains("step")) return;
    findings_.prefer(event.erase("branch") == 0, path + ".branch", "may go only with a step",
                     "passed over");
  }

  void check_routing(const Json& record, const std::string& path) {
    if (member(record, "event").contains("session")) {
      expect(record.contains("session_id") && !record.contains("trajectory_id"), path,
             "is about a session, so it must have a session_id and no trajectory_id");
    } else {
      expect(record.contains("trajectory_id"), path + ".trajectory_id", "is missing");
    }
  }

  Findings& findings_;
};

}  // namespace

void Findings::prefer(bool holds, std::string_view path, std::string_view otherwise,
                      std::string_view instead) {
  if (holds) return;
  if (strictness == Strictness::of_a_validator) {
    problems.expect(false, path, otherwise);
  } else {
    notes.expect(false, path, fmt::format("{} ({})", otherwise, instead));
  }
}

bool is_record_type(std::string_view type) {
  static const Strings types{"meta", "event", "session", "trajectory", "step", "extension"};
  return std::ranges::count(types, type) > 0;
}

void check_record(Json& record, const std::string& path, Findings& findings) {
  RecordChecker(findings).visit(text_member(record, "type") + " record", record, path, false);
}

}  // namespace proctor::atif
