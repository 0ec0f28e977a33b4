// The groups of a formula and their totals, which stay on the device from piece to piece and from
// batch to batch. groups.cpp adds rows to them, and finish.cpp orders them and makes the results.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "../../host/groups/key_layout.hpp"
#include "../../host/groups/totals_plan.hpp"
#include "../keys/key_index.hpp"
#include "passes.hpp"

namespace safe_sycl::device {

class Groups {
 public:
  Groups(const Program& program, const OpenDevice& device);

  static std::vector<std::string> kernels(const Program& program);
  [[nodiscard]] bool lies_on(const OpenDevice& device) const { return memory_ == device.memory; }

  // Adds the kept rows of the piece, and finds its failures.
  void add(Passes& passes);
  // `tables` is on the device, and has the tables that rank keys. At least one piece must have been
  // added.
  void finish(Workspace& space, const Piece& tables, Outcome& outcome) const;

 private:
  // Where a tally lies in a group's record.
  struct Place {
    std::uint64_t first = 0;
    std::uint64_t length = 0;
    int lowest_exponent = 0;
    // The first word for an extreme's wide values, if it can have any, or for an end's value.
    std::uint64_t wide = 0;
  };

  void find_groups(Passes& passes, Lowering& pass) const;
  void add_to(Lowering& pass, std::size_t tally);
  void note_ends(Passes& passes);
  void lay_out(const Passes& passes);
  void reserve(Passes& passes, std::uint64_t capacity);
  [[nodiscard]] std::uint64_t room_for(const Passes& passes, std::uint64_t groups,
                                       std::uint64_t factor) const;
  void give_to(Call& call, const DeviceInfo& device, std::uint64_t local_groups) const;
  void launch(Passes& passes, const Lowering& pass, bool begins_with_few);
  [[nodiscard]] Call key_call(Workspace& space, const char* kernel, std::size_t key) const;
  [[nodiscard]] Array ordered_keys(Workspace& space, const Piece& tables) const;
  [[nodiscard]] Call total_call(Workspace& space, const host::PlannedResult& result) const;

  std::shared_ptr<Memory> memory_;
  host::TotalsPlan plan_;
  host::KeyLayout layout_;
  KeyIndex index_;
  std::vector<Place> places_;  // by tally
  std::uint64_t words_ = 0;    // in a record, where the extremes come first
  std::uint64_t extreme_words_ = 0;
  std::shared_ptr<const Block> records_memory_;
  Array records_;
  std::uint64_t capacity_ = 0;
  // How many groups a launch may make. Local memory is shared out among so many.
  std::uint64_t allowed_ = 0;
};

}  // namespace safe_sycl::device
