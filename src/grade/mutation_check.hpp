#pragma once

#include "grade/test_run.hpp"

namespace proctor {

// Passes when the submitted tests are valid, and kill the required mutants and enough of the rest.
Result<Checked> check_mutation(const Subject& subject, const Check& check);

// Finds which mutants are eligible, and on which the reference tests hang.
Result<Checked> learn_mutation(const Subject& reference, const Check& check,
                               ExpectedMutation& expected);

// The workspace's own tests, with nothing added or hidden. None take part in `each_test`.
Result<Tallies> existing_tests(const Subject& untouched, const Check& check);

// Says why a mutant or a rewrite cannot be used: it does not apply, changes nothing, does not
// build, or fails the existing tests.
Result<std::optional<std::string>> fault_of_variant(const Subject& untouched, const Check& check,
                                                    const std::string& patch,
                                                    const Tallies& existing);

}  // namespace proctor
