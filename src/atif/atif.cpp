#include "atif/atif.hpp"

#include <fmt/format.h>

#include "atif/v1_validation.hpp"
#include "atif/v2_consolidation.hpp"
#include "atif/v2_replay.hpp"
#include "base/files.hpp"

namespace proctor::atif {
namespace {

Failure not_valid(const std::string& problem) {
  return bad_input({}, "this is not a valid ATIF trajectory: " + problem,
                   "`proctor validate` on the file lists every problem");
}

Result<Conversion> keep_v1(Form form, std::string text) {
  if (const Strings problems = problems_in(text); !problems.empty()) return not_valid(problems[0]);
  if (form == Form::v1) return Conversion{.text = std::move(text)};
  return bad_input({}, "this is in ATIF v1, and proctor makes v2 only from v2",
                   "use the file as it is");
}

Result<Conversion> convert_v2(Form form, std::string text) {
  Document document = read_document(text, Strictness::of_a_reader);
  if (!document.problems.empty()) return not_valid(document.problems[0]);
  Conversion conversion{.original = std::move(text), .notes = std::move(document.notes)};
  Records records = std::move(document.records);
  if (holds_events(records)) records = TRY(consolidate(records));
  if (form == Form::v1) {
    conversion.text = json_document(TRY(replay_in_v1(records)));
    return conversion;
  }
  for (const Json& record : records) conversion.text += json_line(record) + "\n";
  // Events may give part of a thing, and no later one the rest.
  for (const std::string& problem : problems_in(conversion.text))
    conversion.notes.push_back("the result is not valid: " + problem);
  return conversion;
}

// What one line breaks, most of the others tend to break too.
void shorten_notes(Strings& notes) {
  constexpr std::size_t most = 10;
  if (notes.size() <= most) return;
  notes.resize(most);
  notes.emplace_back("and more, which `proctor validate` lists");
}

}  // namespace

Strings problems_in(std::string_view text) {
  if (is_v2(text)) return read_document(text, Strictness::of_a_validator).problems;
  const Result<Json> document = parse_json(text);
  if (document) return v1_problems(*document);
  return {fmt::format("line {}: {}", document.error().place.line, document.error().cause)};
}

Result<Conversion> read_as(Form form, const fs::path& path) {
  std::string text = TRY(read_text_file(path));
  const auto convert = is_v2(text) ? convert_v2 : keep_v1;
  Result<Conversion> conversion = convert(form, std::move(text));
  if (conversion) shorten_notes(conversion->notes);
  if (!conversion) conversion.error().place.file = path;
  return conversion;
}

}  // namespace proctor::atif
