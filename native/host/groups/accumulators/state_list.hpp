// The accumulator that serves any family of totals, from the state alone.
#pragma once

#include <cstddef>
#include <cstdint>

#include "accumulator.hpp"

namespace safe_sycl::host {

// Finishes each group of the request. It calls merge(total, accumulator, group) for each member,
// starting from Total{}, and then finish(total, count, out). `Part` is the accumulators' class.
template <class Part, class Total, class Merge, class Finish>
void finish_groups(const Request& request, Merge merge, Finish finish) {
  const std::span<const Member> members = request.members;
  const std::size_t bytes = result_bytes(request.instruction);
  for (std::size_t next = 0, group = 0; next < members.size(); ++group) {
    Total total{};
    do {
      const Member& member = members[next++];
      merge(total, static_cast<const Part&>(*request.parts[member.part]), member.group);
    } while (next < members.size() && !members[next].starts_group);
    const auto count =
        static_cast<std::uint64_t>(request.counts != nullptr ? request.counts[group] : 1);
    request.states[group] =
        static_cast<std::uint8_t>(finish(total, count, request.values + group * bytes));
  }
}

// Keeps a State for each group. It leaves only add() to a derived class.
template <class State>
class StateList : public Accumulator {
 public:
  void expect(std::size_t groups) override {
    if (groups > states_.size()) states_.resize(groups);
  }

  void renumber(const Renumbering& renumbering) override { renumbering.apply(states_); }

  void finish(const Request& request) const override {
    finish_groups<StateList, State>(
        request,
        [](State& total, const StateList& part, GroupId group) {
          total.merge(part.states_[group]);
        },
        [&](const State& total, std::uint64_t count, std::byte* out) {
          return finish_total(total, request.instruction, count, out);
        });
  }

 protected:
  List<State> states_;
};

// Adds operands of the type T one row at a time.
template <class State, class T>
class RowByRow final : public StateList<State> {
 public:
  bool add(Node& sink, Tile& tile, Groups groups) override {
    if constexpr (requires { typename State::Position; }) {
      add_rows(sink, tile, groups.ids, tile.values<T>(*sink.a),
               tile.values<typename State::Position>(*sink.b));
    } else if constexpr (requires(State state, T x) { state.add(x, x); }) {
      add_rows(sink, tile, groups.ids, tile.values<T>(*sink.a), tile.values<T>(*sink.b));
    } else {
      add_rows(sink, tile, groups.ids, tile.values<T>(*sink.a));
    }
    return true;
  }

 private:
  void add_rows(const Node& sink, const Tile& tile, const GroupId* ids, const auto*... operands) {
    State* const states = this->states_.data();
    const std::size_t rows = tile.rows;
    // The rows that are not kept are in group 0 already.
    if (ids != nullptr && sink.value.status == nullptr) {
      for (std::size_t i = 0; i < rows; ++i) states[ids[i]].add(operands[i]...);
      return;
    }
    const std::uint8_t* const counted = tile.counted(sink.value.status);
    for (std::size_t i = 0; i < rows; ++i) {
      const GroupId group = ids != nullptr ? ids[i] : only_group;
      states[counted != nullptr ? group & (0U - counted[i]) : group].add(operands[i]...);
    }
  }
};

}  // namespace safe_sycl::host
