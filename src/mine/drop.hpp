#pragma once

#include "base/result.hpp"

namespace proctor {

// Why a commit gives no task. It is data: mining goes on.
struct Drop {
  // Of two recipes that fail, the one with the later reason got further, and is reported.
  enum class Reason : std::uint8_t {
    no_parent,
    unreadable,
    no_source,
    no_tests,
    too_large,
    other_work,
    nested_tests,
    no_structure,
    unknown_runner,
    missing_tool,
    install_failed,
    tests_do_not_run,
    fails_with_fix,
    passes_before,
    hangs,
    flaky,
    changes_behaviour,
    adds_interface,
    not_valid,
  };
  Reason reason = Reason::not_valid;
  std::string detail;
};

template <typename T>
using OrDropped = std::expected<T, Drop>;

std::unexpected<Drop> dropped(Drop::Reason reason, std::string detail = {});

struct DropExplanation {
  std::string_view name;
  std::string_view cause;
  std::string_view remedy;
  bool is_bad_input = false;  // the fault is in the clone, the flags or the machine's tools
};

const DropExplanation& explain(Drop::Reason reason);
std::optional<Drop::Reason> drop_reason_named(std::string_view name);

}  // namespace proctor
