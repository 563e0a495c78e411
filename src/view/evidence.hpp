#pragma once

#include "view/confined.hpp"
#include "view/live_results.hpp"

// What the page is told of one trial. web/src/data/types.ts has the shapes.
namespace proctor {

struct EvidenceFile {
  enum class Kind : std::uint8_t { text, log, trajectory };

  std::string name;
  Kind kind = Kind::log;
  ConfinedFile contents;
};

// The files beside the trial's record, then the task's reference solution. Always in one order.
std::vector<EvidenceFile> evidence_files(const ViewState& state, const TrialResult& row);

// How many bytes of a file a document may hold. A longer one keeps its start and its end.
struct Allowance {
  std::size_t text = 0;  // a prompt, a patch or an answer
  std::size_t log = 0;
  std::size_t trajectory = 0;

  [[nodiscard]] std::size_t of(EvidenceFile::Kind kind) const;
};
// For a page that can link to the whole of each file.
Allowance usual_allowance();

// Gives the address of the whole file at a position in the list, or null.
using FileAddress = std::function<Json(std::size_t position)>;

Json trial_document(const ViewState& state, const TrialResult& row,
                    const std::vector<EvidenceFile>& files, const Allowance& allowance,
                    const FileAddress& address);

// `trajectory`, which may be null, and its `state`: "whole", "shortened", "left_out", "damaged" or
// "absent".
Json replay_document(const std::vector<EvidenceFile>& files, const Allowance& allowance);

}  // namespace proctor
