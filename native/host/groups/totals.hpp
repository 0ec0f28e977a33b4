// All the keys and totals of a program. Each thread adds to a part of its own.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "../execution.hpp"
#include "accumulator.hpp"
#include "direct_groups.hpp"
#include "groups.hpp"

namespace safe_sycl::host {

class Totals {
 public:
  // Adding to a total takes about as long as this many instructions.
  static constexpr std::size_t turns_in_total = 3;

  using Accumulators = std::vector<std::unique_ptr<Accumulator>>;

  struct Part {
    std::unique_ptr<GroupTable> table;  // null with no keys
    Accumulators accumulators;
    std::unique_ptr<DirectGroups> direct;
    Accumulators direct_accumulators;
    std::size_t next_look = 1 << 12;  // the size of the table at which to think of direct groups
  };

  // Totals that add up the same thing, such as a sum and a mean, share an accumulator.
  struct Source {
    Partial kind;
    std::int64_t a;
    std::int64_t b;
    Type type;
    std::int64_t sink;
  };

  // Writes an entry's keys as KeyLayout packs them, a stride apart. False if it has no rows.
  using Describe = std::function<bool(std::uint64_t entry, std::uint64_t* key, std::size_t stride)>;

  // `rows` is about how many there will be.
  Totals(const Program& program, std::uint64_t rows);

  // Before a job's threads start, with how many there may be.
  void expect_threads(std::size_t threads);
  Part& part(std::size_t thread) { return *parts_[thread]; }

  // As Accumulator::add, for all of them.
  bool add(Part& part, Tile& tile);

  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  // Null with no keys.
  [[nodiscard]] const KeyLayout* layout() const { return layout_ ? &*layout_ : nullptr; }
  // Takes in what a device added up for each source. Several entries may have the same keys.
  void absorb(std::uint64_t entries, std::span<const PartialTotals> partials,
              const Describe& describe);

  // `inputs` hold the tables that rank keys.
  void finish(const Program& program, std::span<const Column> inputs, Outcome& outcome);

 private:
  struct Result {
    std::int64_t sink;
    std::size_t source;  // for a key, its place among the keys
    std::optional<std::size_t> counts;
  };

  std::size_t source_for(const Source& wanted);
  [[nodiscard]] std::unique_ptr<Accumulator> make(const Source& source) const;
  void rank_keys(const Program& program, std::span<const Column> inputs);
  [[nodiscard]] Accumulators make_all() const;
  void consider_direct_groups(Part& part);
  void finish_keys(std::size_t key, std::span<const Member> members, std::byte* values,
                   std::uint8_t* states) const;
  void finish_bucket(const Program& program, std::span<const Member> members, std::size_t groups,
                     std::size_t first, Outcome& outcome) const;

  std::uint64_t rows_;
  std::optional<KeyLayout> layout_;
  std::vector<Source> sources_;
  std::vector<Result> results_;
  std::vector<std::unique_ptr<Part>> parts_;
  // Ranks change the order of keys, which direct groups cannot follow.
  bool has_ranks_ = false;
  std::mutex range_mutex_;
  std::optional<KeyRange> range_;  // of every thread's direct groups
};

// Fails the rows whose floats a total cannot take, in the sink's own status.
void find_bad_floats(Node& sink, Tile& tile);
failure explain_bad_float(Node& sink, Tile& tile, std::size_t row);

}  // namespace safe_sycl::host
