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

// SumSoFar and LastSeen are the state of one group. Their next() takes a row's operand, which is
// present or null, and gives that row's value and status. CarriedFailures deals with failed ones.
template <class T>
struct SumSoFar {
  running<T> held;
  Status held_status = present;

  SAFE_NUMBERS_INLINE std::pair<T, Status> next(T x, Status status, const Instruction& instruction,
                                                Status failed) {
    if (status == null) return {held.value(), null};
    running<T> after = held;
    bool fails = after.add(x);
    if constexpr (std::is_same_v<T, raw::i128>) {
      fails |= instruction.digits != none &&
               magnitude(after.total) >= power_of_ten<raw::u128>(instruction.digits);
    }
    if (fails) [[unlikely]]
      return {held.value(), failed};
    held = after;
    return {held.value(), present};
  }

  static failure explain_row(T before, T x) { return running<T>::explain(before, x); }
};

template <class T>
struct LastSeen {
  T held{0};
  Status held_status = null;

  SAFE_NUMBERS_INLINE std::pair<T, Status> next(T x, Status status,
                                                const Instruction& /*instruction*/,
                                                Status /*failed*/) {
    return {std::exchange(held, x), std::exchange(held_status, status)};
  }

  static failure explain_row(T /*before*/, T /*x*/) { return {}; }
};

template <class T, class State>
class RunningOf final : public Running {
 public:
  RunningOf(const Program& program, const Instruction& instruction, std::uint64_t rows) {
    if (instruction.b == none) return;
    table_.emplace(KeyLayout(program, program.listed_in(instruction.b)), rows,
                   [this](const Renumbering& renumbering) {
                     renumbering.apply(states_);
                     carried.renumber(renumbering);
                   });
  }

  void advance(Node& node, Tile& tile) override {
    const Status* const inherited = tile.inherited(node);
    const Status* const own = node.a->value.status;
    const T* const operands = tile.values<T>(*node.a);
    const std::uint8_t* const kept = tile.kept;
    T* const values = node.buffer<T>();
    Status* const statuses = node.status_buffer;
    const Instruction instruction = *node.instruction;
    const Status failed = node.failure;
    Status worst = present;
    const auto take_rows = [&](auto state_of) {
      for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
        // A null in `b` does not make the value null: it names a group like any other key.
        std::pair<T, Status> made{T{0}, inherited != nullptr ? inherited[i] : present};
        if (made.second < first_failure && (kept == nullptr || kept[i] != 0)) {
          made =
              state_of(i).next(operands[i], own != nullptr ? own[i] : present, instruction, failed);
        }
        values[i] = made.first;
        statuses[i] = made.second;
        worst = std::max(worst, made.second);
      }
    };
    const GroupId* const ids = table_ ? table_->find(tile) : nullptr;
    if (table_) {
      states_.resize(table_->size());
      take_rows([&](std::size_t i) -> State& {
        if (logging_) log_.emplace_back(ids[i], states_[ids[i]]);
        return states_[ids[i]];
      });
    } else {
      State state = states_[0];
      if (logging_) log_.emplace_back(0, state);
      take_rows([&](std::size_t /*row*/) -> State& { return state; });
      states_[0] = state;
    }
    node.value = {.data = values, .status = worst != present ? statuses : nullptr};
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
    RunningState state{{}, states_[0].held_status};
    static_assert(sizeof states_[0].held <= sizeof state.words);
    std::memcpy(state.words.data(), &states_[0].held, sizeof states_[0].held);
    return state;
  }

  void set_state(const RunningState& state) override {
    std::memcpy(static_cast<void*>(&states_[0].held), state.words.data(), sizeof states_[0].held);
    states_[0].held_status = state.status;
  }

 private:
  std::optional<GroupTable> table_;
  List<State> states_ = List<State>(1);
  bool logging_ = false;
  std::vector<std::pair<GroupId, State>> log_;
};

}  // namespace

std::unique_ptr<Running> make_running(const Program& program, const Instruction& instruction,
                                      std::uint64_t rows) {
  if (instruction.op == Op::previous) {
    return with_size(
        bytes_of(instruction.type), [&]<class T>(T /*size*/) -> std::unique_ptr<Running> {
          return std::make_unique<RunningOf<T, LastSeen<T>>>(program, instruction, rows);
        });
  }
  return with_type(instruction.type, [&]<class T>(T /*type*/) -> std::unique_ptr<Running> {
    return std::make_unique<RunningOf<T, SumSoFar<T>>>(program, instruction, rows);
  });
}

}  // namespace safe_sycl::host
