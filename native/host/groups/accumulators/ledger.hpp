// Adds all of a row's sums and counts to its group at once, as one vector, with no check.
//
// An accumulator hands each tile over as columns of 64-bit terms. The ledger knows from their bits
// how many rows it can take before a sum could overflow, and then gives the sums back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../group_id.hpp"

namespace safe_sycl::host {

class Accumulator;

class Ledger {
 public:
  // With more groups, the sums would not stay in the cache, and giving them back would cost more
  // than was saved.
  static constexpr std::size_t most_groups = 4096;
  // No term's magnitude may be above 2^most_bits, so the ledger takes at least 2^16 rows at a time.
  static constexpr int most_bits = 46;

  // Room for a column of terms, which lasts until add().
  std::int64_t* room(std::size_t rows);
  // A column of ones.
  const std::int64_t* ones(std::size_t rows);
  // Enters a column for the next add(). Its terms count units of 2^exponent.
  void enter(Accumulator& owner, const std::int64_t* terms, int bits, int exponent = 0);

  // Adds the columns that were entered. All the `ids` are below `groups`.
  void add(const GroupId* ids, std::size_t groups, std::size_t rows);
  // Gives the sums to their owners. Do so before the groups are renumbered or finished.
  void settle();

 private:
  struct Account {
    Accumulator* owner;
    int exponent;

    bool operator==(const Account& other) const = default;
  };

  void open(std::size_t groups);
  // Where the sums of the accounts from `first` on start, which is a multiple of four.
  std::int64_t* sums_from(std::size_t first) { return &sums_[first * copies_ * groups_]; }

  // Of the tile in hand.
  std::vector<Account> entered_;
  std::vector<const std::int64_t*> terms_;
  int bits_ = 0;
  std::vector<List<std::int64_t>> rooms_;
  std::size_t rooms_taken_ = 0;
  List<std::int64_t> ones_;

  std::vector<Account> accounts_;
  std::size_t groups_ = 0;
  std::size_t copies_ = 1;
  std::uint64_t reach_ = 0;  // no sum's magnitude is above this
  List<std::int64_t> sums_;
};

}  // namespace safe_sycl::host
