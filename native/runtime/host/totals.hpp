// All the keys and totals of a program. Each thread adds to a part of its own.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "../execution.hpp"
#include "accumulator.hpp"
#include "groups.hpp"

namespace safe_sycl::host {

class Totals {
 public:
  struct Part {
    std::unique_ptr<GroupTable> table;  // null with no keys
    std::vector<std::unique_ptr<Accumulator>> accumulators;
  };

  // `rows` is about how many there will be.
  Totals(const Program& program, std::uint64_t rows);

  // Before a job's threads start, with how many there may be.
  void expect_threads(std::size_t threads);
  Part& part(std::size_t thread) { return *parts_[thread]; }

  // As Accumulator::add, for all of them.
  bool add(Part& part, Tile& tile) const;

  // `inputs` hold the tables that rank keys.
  void finish(const Program& program, std::span<const Column> inputs, Outcome& outcome);

 private:
  enum class Kind : std::uint8_t { rows, count, integer_sum, integer_dot, float_total, min, max };

  // Totals that add up the same thing, such as a sum and a mean, share an accumulator.
  struct Source {
    Kind kind;
    std::int64_t a;
    std::int64_t b;
    Type type;
    std::int64_t sink;
  };

  struct Result {
    std::int64_t sink;
    std::size_t source;  // for a key, its place among the keys
    std::optional<std::size_t> counts;
  };

  std::size_t source_for(const Source& wanted);
  [[nodiscard]] std::unique_ptr<Accumulator> make(const Source& source) const;
  void rank_keys(const Program& program, std::span<const Column> inputs);
  void finish_bucket(const Program& program, const Bucket& bucket, std::size_t first,
                     Outcome& outcome) const;

  std::uint64_t rows_;
  std::optional<KeyLayout> layout_;
  std::vector<Source> sources_;
  std::vector<Result> results_;
  std::vector<std::unique_ptr<Part>> parts_;
};

// Fails the rows whose floats a total cannot take, in the sink's own status.
void find_bad_floats(Node& sink, Tile& tile);
failure explain_bad_float(Node& sink, Tile& tile, std::size_t row);

}  // namespace safe_sycl::host
