#include "ledger.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "accumulator.hpp"

namespace safe_sycl::host {
namespace {

// Unsigned, because a caller who changes an array under us can void the bound on the sums.
using Two [[gnu::vector_size(16)]] = std::uint64_t;
using Four [[gnu::vector_size(32)]] = std::uint64_t;

// A row would have to wait for the one before it in the same group. So where groups are few, each
// has this many copies of its sums, which neighbouring rows take in turn.
constexpr std::size_t most_copies = 4;
constexpr std::size_t most_copied_groups = 128;

using Columns = std::array<const std::int64_t*, 4>;

// How many of so many accounts are added together next.
constexpr std::size_t width_for(std::size_t accounts) { return accounts > 2 ? 4 : accounts; }

template <class Vector>
SAFE_NUMBERS_INLINE void add_at(std::int64_t* sums, const Vector& terms) {
  Vector held;
  std::memcpy(&held, sums, sizeof held);
  held += terms;
  std::memcpy(sums, &held, sizeof held);
}

template <class Vector>
SAFE_NUMBERS_INLINE void read(Vector& into, const std::int64_t* terms) {
  std::memcpy(&into, terms, sizeof into);
}

// A group's sums are `Width` neighbours. Their copies lie `apart`, which is 0 if there are none.
template <std::size_t Width>
void add_rows(Columns columns, const GroupId* ids, std::size_t rows, std::int64_t* sums,
              std::size_t apart) {
  const auto [a, b, c, d] = columns;
  const std::array copies{sums, sums + apart, sums + 2 * apart, sums + 3 * apart};
  std::size_t i = 0;
  for (; i + most_copies <= rows; i += most_copies) {
    const auto at = [&](std::size_t k) { return copies[k] + Width * ids[i + k]; };
    if constexpr (Width == 4) {
      std::array<Four, 4> x;
      read(x[0], a + i), read(x[1], b + i), read(x[2], c + i), read(x[3], d + i);
      // Four rows of four columns are transposed, in the two steps that processors have.
      const Four p{x[0][0], x[1][0], x[0][2], x[1][2]};
      const Four q{x[0][1], x[1][1], x[0][3], x[1][3]};
      const Four r{x[2][0], x[3][0], x[2][2], x[3][2]};
      const Four s{x[2][1], x[3][1], x[2][3], x[3][3]};
      add_at(at(0), Four{p[0], p[1], r[0], r[1]});
      add_at(at(1), Four{q[0], q[1], s[0], s[1]});
      add_at(at(2), Four{p[2], p[3], r[2], r[3]});
      add_at(at(3), Four{q[2], q[3], s[2], s[3]});
    } else if constexpr (Width == 2) {
      std::array<Two, 4> x;
      read(x[0], a + i), read(x[1], b + i), read(x[2], a + i + 2), read(x[3], b + i + 2);
      add_at(at(0), Two{x[0][0], x[1][0]});
      add_at(at(1), Two{x[0][1], x[1][1]});
      add_at(at(2), Two{x[2][0], x[3][0]});
      add_at(at(3), Two{x[2][1], x[3][1]});
    } else {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < 4; ++k) add_at(at(k), static_cast<std::uint64_t>(a[i + k]));
    }
  }
  for (; i < rows; ++i) {
    for (std::size_t k = 0; k < Width; ++k) {
      add_at(sums + Width * ids[i] + k, static_cast<std::uint64_t>(columns[k][i]));
    }
  }
}

}  // namespace

std::int64_t* Ledger::room(std::size_t rows) {
  if (rooms_taken_ == rooms_.size()) rooms_.emplace_back();
  List<std::int64_t>& taken = rooms_[rooms_taken_++];
  if (taken.size() < rows) taken.resize(rows);
  return taken.data();
}

const std::int64_t* Ledger::ones(std::size_t rows) {
  if (ones_.size() < rows) ones_.resize(rows, 1);
  return ones_.data();
}

void Ledger::enter(Accumulator& owner, const std::int64_t* terms, int bits, int exponent) {
  entered_.push_back({&owner, exponent});
  terms_.push_back(terms);
  bits_ = std::max(bits_, bits);
}

void Ledger::open(std::size_t groups) {
  settle();
  accounts_ = entered_;
  // The groups may be growing, so there is room for more.
  groups_ = groups + groups / 4;
  copies_ = groups <= most_copied_groups ? most_copies : 1;
  sums_.assign((accounts_.size() + 1) * copies_ * groups_, 0);
}

void Ledger::add(const GroupId* ids, std::size_t groups, std::size_t rows) {
  rooms_taken_ = 0;
  if (entered_.empty()) return;
  const std::uint64_t reach = std::uint64_t{rows} << std::exchange(bits_, 0);
  if (entered_ != accounts_ || groups > groups_ || reach_ + reach > INT64_MAX) open(groups);
  reach_ += reach;
  for (std::size_t first = 0; first < terms_.size(); first += 4) {
    const std::size_t width = width_for(terms_.size() - first);
    Columns columns{};
    for (std::size_t k = 0; k < 4; ++k)
      columns.at(k) = terms_[std::min(first + k, terms_.size() - 1)];
    const auto loop = width == 4   ? vectorised<add_rows<4>>
                      : width == 2 ? vectorised<add_rows<2>>
                                   : vectorised<add_rows<1>>;
    loop(columns, ids, rows, sums_from(first), copies_ > 1 ? width * groups_ : 0);
  }
  entered_.clear();
  terms_.clear();
}

void Ledger::settle() {
  for (std::size_t i = 0; i < accounts_.size(); ++i) {
    const std::size_t first = i / 4 * 4;
    const std::size_t width = width_for(accounts_.size() - first);
    const std::int64_t* const sums = sums_from(first) + i % 4;
    for (std::size_t group = 1; group < groups_; ++group) {
      std::uint64_t sum = 0;
      for (std::size_t copy = 0; copy < copies_; ++copy) {
        sum += static_cast<std::uint64_t>(sums[width * (copy * groups_ + group)]);
      }
      if (sum == 0) continue;
      accounts_[i].owner->take(static_cast<GroupId>(group), static_cast<std::int64_t>(sum),
                               accounts_[i].exponent);
    }
  }
  accounts_.clear();
  reach_ = 0;
}

}  // namespace safe_sycl::host
