// Launches the kernels of kernels/one_pass.hpp. The ranges that it assumes come from a sample of
// the rows, and if the kernel finds them wrong, from all the rows.
#include "run.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "plan.hpp"

namespace safe_sycl::device {
namespace {

using one_pass::Do;

constexpr std::uint64_t sampled_rows = std::uint64_t{1} << 13;
constexpr std::uint64_t most_words = std::uint64_t{1} << 24;
constexpr std::uint64_t usual_table_bytes = std::uint64_t{24} << 10;

std::vector<Range> measure(Workspace& space, const Piece& piece, bool all_rows) {
  std::vector<one_pass::Sampled> columns;
  std::vector<std::size_t> inputs;
  for (const Instruction& instruction : space.program().code()) {
    if (!is_load(instruction.op) && instruction.op != Op::lookup) continue;
    const Column& column =
        piece.inputs[inputs.emplace_back(static_cast<std::size_t>(instruction.column))];
    columns.push_back({address_of({column.data}), column.length, instruction.type});
  }
  std::vector<Range> ranges(piece.inputs.size());
  if (columns.empty()) return ranges;
  const std::uint64_t most_items =
      space.info().is_gpu ? (all_rows ? 1 << 18 : sampled_rows / 4) : 64;
  const std::uint64_t items = std::min(piece.rows, most_items);
  const Array found = space.filled(2 * columns.size() * word_bytes);
  Call call = space.call("sample_columns");
  // An odd interval is less likely to keep in time with a pattern in the rows.
  call.scalar("interval", all_rows ? 1 : piece.rows / sampled_rows | 1).scalar("items", items);
  call.array("columns", space.uploaded(columns))
      .array("ranges", found)
      .launch(items * columns.size(), 1);
  const auto words = space.download<std::uint64_t>(found);
  space.stream().wait();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    ranges[inputs[i]] = {__int128_t{~words[2 * i]} + INT64_MIN,
                         __int128_t{words[2 * i + 1]} + INT64_MIN};
  }
  return ranges;
}

// Each range grows at both ends by `times / part` of its size, but one that starts at zero or above
// stays so.
std::vector<Range> widened(std::vector<Range> ranges, int times, int part) {
  for (auto& [low, high] : ranges) {
    const __int128_t margin = (high - low + 1) * times / part;
    low = low >= 0 ? std::max<__int128_t>(low - margin, 0) : low - margin;
    high += margin;
  }
  return ranges;
}

// The rows that were not sampled get as much room as can still be proved.
std::optional<OnePassPlan> plan_with_room(Assumptions given) {
  std::optional<OnePassPlan> tight = plan_one_pass(given);
  if (!tight) return std::nullopt;
  const std::vector<Range> sampled(given.inputs.begin(), given.inputs.end());
  const std::vector<Range> keys = widened(tight->keys, 1, 256);
  given.keys = keys;
  for (const int times : {256, 8, 1}) {
    const std::vector<Range> inputs = widened(sampled, times, 1);
    given.inputs = inputs;
    if (std::optional<OnePassPlan> roomy = plan_one_pass(given)) return roomy;
  }
  return tight;
}

// Where everything goes in one launch. Word 0 of the totals counts each group's rows.
class Pass {
 public:
  Pass(Workspace& space, const Piece& piece, host::Totals* totals, OnePassPlan plan)
      : space_(space), rows_(piece.rows), totals_(totals), plan_(std::move(plan)) {
    const DeviceInfo& device = space.info();
    for (const auto& [low, high] : plan_.keys) {
      groups_ = static_cast<std::uint64_t>(
          std::min<__int128_t>(groups_ * (high - low + 1), most_words + 1));
    }
    group_size_ = device.is_gpu ? std::min<std::uint64_t>(128, device.max_group_size)
                                : one_pass::items_in_team;
    saved_ = plan_.saved * one_pass::rows_in_item * group_size_;
    if (totals != nullptr) lay_out_totals();
  }

  // Every key in the range gets its totals, which must not outweigh the rows.
  [[nodiscard]] bool fits() const {
    return words_ * groups_ <= std::clamp<std::uint64_t>(rows_, 1 << 16, most_words) &&
           words_ * groups_ * word_bytes <= space_.info().memory_bytes / 8 &&
           saved_ * word_bytes <= space_.info().local_memory_bytes / 2;
  }

  // False if a test failed.
  bool run(std::uint64_t written) {
    for (one_pass::Action& action : plan_.actions) {
      if (action.what == Do::store)
        action.target =
            address_of(space_.output(static_cast<std::int64_t>(action.target), written, rows_));
    }
    const DeviceInfo& device = space_.info();
    // Many work-groups finish more evenly, but each has to empty its table.
    const std::uint64_t groups_in_unit = groups_ <= 32 ? 96 : 32;
    const std::uint64_t work_groups =
        std::min(divide_up(rows_, group_size_ * one_pass::rows_in_item),
                 device.compute_units * groups_in_unit);
    const Array made = space_.filled((words_ * groups_ + 1) * word_bytes);
    Call call = space_.call("one_pass_formula");
    call.scalar("rows", rows_).array("code", space_.uploaded(plan_.actions)).array("totals", made);
    call.scalar("groups", groups_).scalar("copies", copies_);
    call.local("saved", saved_).local("table", 2 * sums_ * groups_ * copies_);
    call.launch(work_groups * group_size_, group_size_);
    made_ = space_.download<std::uint64_t>(made);
    space_.stream().wait();
    if (made_.back() != 0) return false;
    space_.write_back();
    space_.stream().wait();
    if (totals_ != nullptr) absorb();
    return true;
  }

 private:
  void lay_out_totals() {
    const auto& tallies = totals_->tallies();
    first_words_.resize(tallies.size());
    words_ = sums_ = 1;
    one_pass::Action* first_sum = nullptr;
    for (one_pass::Action& action : plan_.actions) {
      if (!one_pass::adds_to_total(action.what)) continue;
      action.target = first_words_[action.target] = words_;
      words_ += action.what == Do::sum ? one_pass::words_in_sum : 1;
      if (action.what == Do::sum) action.limit = sums_++;
      if (action.what == Do::sum && first_sum == nullptr) first_sum = &action;
    }
    // A larger table in local memory would leave room for too few work-groups.
    const std::uint64_t table_bytes = sums_ * groups_ * word_bytes;
    copies_ = std::min<std::uint64_t>(std::bit_floor(usual_table_bytes / table_bytes),
                                      one_pass::items_in_team);
    if (copies_ == 0 && table_bytes <= space_.info().local_memory_bytes / 3) copies_ = 1;

    // Each total in the device's memory costs an atomic operation for each row.
    const bool wants_count = std::ranges::any_of(tallies, [](const auto& x) {
      return x.partial == Partial::rows || x.partial == Partial::count;
    });
    if (copies_ == 0 && !wants_count && first_sum != nullptr) {
      first_sum->mode = one_pass::marks_groups;
      marking_word_ = first_sum->target;
    } else {
      plan_.actions.push_back({.what = Do::count, .from = one_pass::From::constant, .operand = 1});
    }
  }

  void absorb() const {
    std::vector<PartialTotals> partials;
    for (std::size_t i = 0; i < first_words_.size(); ++i) {
      const bool is_sum = totals_->tallies()[i].partial == Partial::integer_sum;
      partials.push_back(
          {&made_[first_words_[i] * groups_], is_sum ? one_pass::words_in_sum : 1, groups_, true});
    }
    const std::uint64_t* const marks = &made_[marking_word_ * groups_];
    const host::KeyLayout* const layout = totals_->layout();
    totals_->absorb(
        groups_, partials, [&](std::uint64_t group, std::uint64_t* key, std::size_t stride) {
          if (made_[group] == 0 &&
              (marking_word_ == 0 || (marks[group] | marks[groups_ + group]) == 0))
            return false;
          if (layout == nullptr) return true;
          for (std::size_t word = 0; word < layout->words(); ++word) key[word * stride] = 0;
          for (std::size_t i = plan_.keys.size(); i-- > 0;) {
            const auto [low, high] = plan_.keys[i];
            const auto size = static_cast<std::uint64_t>(high - low + 1);
            const std::uint64_t digit = i != 0 ? std::exchange(group, group / size) % size : group;
            host::KeyLayout::put(layout->keys()[i], static_cast<std::int64_t>(low + digit), key,
                                 stride);
          }
          return true;
        });
  }

  Workspace& space_;
  std::uint64_t rows_;
  host::Totals* totals_;
  OnePassPlan plan_;
  std::uint64_t groups_ = 1;
  std::uint64_t group_size_ = 0;
  std::uint64_t saved_ = 0;
  std::uint64_t words_ = 0;
  std::uint64_t sums_ = 0;
  std::uint64_t copies_ = 0;
  std::uint64_t marking_word_ = 0;
  std::vector<std::uint64_t> first_words_;  // for each tally
  std::span<const std::uint64_t> made_;
};

}  // namespace

bool run_one_pass(const Context& context, const Piece& piece, ThroughHost& host) {
  const Execution& execution = context.execution;
  if (!suits_one_pass(execution.program, piece)) return false;
  // A pass that ends early must leave the inputs as they were.
  for (std::size_t i = 0; i < execution.inputs.size() && !execution.outputs.empty(); ++i) {
    if (execution.sharing(i, context.regions) == Sharing::in_place) return false;
  }
  const std::lock_guard lock(host.carry().in_use);
  host::Totals* const totals =
      execution.program.has_totals() ? &host.carry().open_totals() : nullptr;
  for (bool all_rows = piece.rows <= sampled_rows;; all_rows = true) {
    Workspace space(context);
    const std::vector<Range> ranges = measure(space, piece, all_rows);
    const Assumptions given{execution.program, piece, totals, ranges, {}};
    std::optional<OnePassPlan> plan = all_rows ? plan_one_pass(given) : plan_with_room(given);
    if (!plan) return false;
    Pass pass(space, piece, totals, std::move(*plan));
    if (!pass.fits()) return false;
    if (pass.run(host.outcome().rows)) break;
    if (all_rows) return false;
  }
  host.outcome().rows += piece.rows;
  return true;
}

}  // namespace safe_sycl::device
