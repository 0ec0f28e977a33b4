#include "running.hpp"

#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "../../engine/decimal.hpp"
#include "../../engine/totals/running.hpp"
#include "../groups/group_table.hpp"

namespace safe_sycl::host {
namespace {

// What is the same in every row.
struct Terms {
  raw::u128 most_magnitude;  // of an i128 sum
  Status failed;
};

// SumSoFar and LastSeen are the state of one group. Their next() takes a row's operand, which is
// present or null, and gives that row's value and status. CarriedFailures deals with failed ones.
// Their follow() takes in a state that has seen only later rows.
template <class T>
struct SumSoFar {
  running<T> held;

  SAFE_NUMBERS_INLINE std::pair<T, Status> next(T x, Status status, const Terms& terms) {
    if (status == null) return {held.value(), null};
    running<T> after = held;
    bool fails = after.add(x);
    if constexpr (std::is_same_v<T, raw::i128>)
      fails |= magnitude(after.total) > terms.most_magnitude;
    if (fails) [[unlikely]]
      return {held.value(), terms.failed};
    held = after;
    return {after.value(), present};
  }

  // If the sum wraps, one of the later rows will fail when it is taken from its true start.
  void follow(const SumSoFar& later) { held.merge(later.held); }

  static failure explain_row(T before, T x) { return running<T>::explain(before, x); }
};

template <class T>
struct LastSeen {
  T held{0};
  Status held_status = null;
  bool has_seen = false;

  SAFE_NUMBERS_INLINE std::pair<T, Status> next(T x, Status status, const Terms& /*terms*/) {
    has_seen = true;
    return {std::exchange(held, x), std::exchange(held_status, status)};
  }

  void follow(const LastSeen& later) {
    if (later.has_seen) *this = later;
  }

  static failure explain_row(T /*before*/, T /*x*/) { return {}; }
};

template <class T, class State>
class RunningOf final : public Running {
 public:
  // `layout` is null if there is no `by`.
  RunningOf(std::shared_ptr<CommonLayout> layout, std::uint64_t rows) : layout_(std::move(layout)) {
    if (!layout_) return;
    table_.emplace(layout_, rows, [this](const Renumbering& renumbering) {
      renumbering.apply(states_);
      renumbering.apply(before_shares_);
      carried.renumber(renumbering);
    });
  }

  void advance(Node& node, Tile& tile) override {
    const GroupId* const ids = table_ ? table_->find(tile) : nullptr;
    Status worst = present;
    if (table_) {
      states_.resize(table_->size());
      for (std::size_t i = 0; logging_ && i < tile.rows; ++i)
        log_.emplace_back(ids[i], states_[ids[i]]);
      worst = take_rows(node, tile, [ids, all = states_.data()](std::size_t row) -> State& {
        return all[ids[row]];
      });
    } else {
      State state = states_[0];
      if (logging_) log_.emplace_back(0, state);
      worst = take_rows(node, tile, [&](std::size_t /*row*/) -> State& { return state; });
      states_[0] = state;
    }
    node.value = {.data = node.data_buffer,
                  .status = worst != present ? node.status_buffer : nullptr};
    carried.start_tile();
    if (worst >= first_failure || carried.any()) carried.pass_on(node, tile, ids);
  }

  void checkpoint() override {
    logging_ = true;
    log_.clear();
    carried.checkpoint();
  }

  void undo() override {
    for (; !log_.empty(); log_.pop_back()) states_[log_.back().first] = log_.back().second;
    carried.undo();
  }

  failure explain_row(Node& node, Tile& tile, std::size_t row) const override {
    return State::explain_row(node.buffer<T>()[row], tile.values<T>(*node.a)[row]);
  }

  [[nodiscard]] RunningState state() const override {
    RunningState state;
    static_assert(sizeof states_[0].held <= sizeof state.words);
    std::memcpy(state.words.data(), &states_[0].held, sizeof states_[0].held);
    if constexpr (can_hold_null) state.status = states_[0].held_status;
    return state;
  }

  void set_state(const RunningState& state) override {
    std::memcpy(static_cast<void*>(&states_[0].held), state.words.data(), sizeof states_[0].held);
    if constexpr (can_hold_null) states_[0].held_status = state.status;
  }

  [[nodiscard]] std::size_t groups() const override { return states_.size(); }

  [[nodiscard]] std::unique_ptr<Running> new_share(std::uint64_t rows) const override {
    return std::make_unique<RunningOf>(layout_, rows);
  }

  void hand_over(Running& to) override {
    auto& share = static_cast<RunningOf&>(to);
    if (before_shares_.empty()) before_shares_ = states_;
    const auto exchange = [&](GroupId theirs, GroupId own) {
      states_[own].follow(std::exchange(share.states_[theirs], states_[own]));
    };
    if (!table_) return exchange(0, 0);
    table_->take_groups(*share.table_, [&](std::span<const GroupId> theirs, const GroupId* own) {
      states_.resize(table_->size());
      for (const GroupId group : theirs) exchange(group, *own++);
    });
  }

  void end_shares(bool stand) override {
    if (!stand && !before_shares_.empty()) states_.swap(before_shares_);
    before_shares_ = List<State>();
  }

 private:
  static constexpr bool can_hold_null = std::is_same_v<State, LastSeen<T>>;

  // Writes the node's values and statuses, and gives the worst of those.
  template <class StateOf>
  [[gnu::always_inline]] static Status take_rows(Node& node, Tile& tile, StateOf state_of) {
    const Status* const inherited = tile.inherited(node);
    const Status* const own = node.a->value.status;
    const T* const operands = tile.values<T>(*node.a);
    const std::uint8_t* const kept = tile.kept;
    T* const values = node.buffer<T>();
    Status* const statuses = node.status_buffer;
    const std::int64_t digits = node.instruction->digits;
    const Terms terms{(digits != none ? power_of_ten<raw::u128>(digits) : 0) - 1, node.failure};
    const std::size_t rows = tile.rows;
    Status worst = present;
    const auto put = [&](std::size_t i, std::pair<T, Status> made) {
      values[i] = made.first;
      statuses[i] = made.second;
      worst = std::max(worst, made.second);
    };
    if (inherited == nullptr && kept == nullptr) {
      for (std::size_t i = 0; i < rows; ++i) put(i, state_of(i).next(operands[i], present, terms));
      return worst;
    }
    for (std::size_t i = 0; i < rows; ++i) {
      // A null in `b` does not make the value null: it names a group like any other key.
      std::pair<T, Status> made{T{0}, inherited != nullptr ? inherited[i] : present};
      if (made.second < first_failure && (kept == nullptr || kept[i] != 0))
        made = state_of(i).next(operands[i], own != nullptr ? own[i] : present, terms);
      put(i, made);
    }
    return worst;
  }

  std::shared_ptr<CommonLayout> layout_;  // the same for all the shares
  std::optional<GroupTable> table_;
  List<State> states_ = List<State>(1);
  List<State> before_shares_;  // empty unless hand_over() has been called
  bool logging_ = false;
  std::vector<std::pair<GroupId, State>> log_;
};

}  // namespace

std::unique_ptr<Running> make_running(const Program& program, const Instruction& instruction,
                                      std::uint64_t rows) {
  std::shared_ptr<CommonLayout> layout;
  if (instruction.b != none)
    layout = std::make_shared<CommonLayout>(KeyLayout(program, program.listed_in(instruction.b)));
  if (instruction.op == Op::previous) {
    return with_size(bytes_of(instruction.type),
                     [&]<class T>(T /*size*/) -> std::unique_ptr<Running> {
                       return std::make_unique<RunningOf<T, LastSeen<T>>>(layout, rows);
                     });
  }
  return with_type(instruction.type, [&]<class T>(T /*type*/) -> std::unique_ptr<Running> {
    return std::make_unique<RunningOf<T, SumSoFar<T>>>(layout, rows);
  });
}

}  // namespace safe_sycl::host
