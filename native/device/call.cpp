#include "call.hpp"

#include <algorithm>
#include <string>

#include "../backends/launch_words.hpp"

namespace safe_sycl::device {

Call& Call::array(std::string_view name, Array array) {
  return give({name, Parameter::Kind::array, array, 0});
}

Call& Call::local(std::string_view name, std::uint64_t length) {
  return give({name, Parameter::Kind::local, {}, length});
}

Call& Call::scalar(std::string_view name, engine::raw::u128 bits) {
  return give({name, Parameter::Kind::scalar, {}, bits});
}

Call& Call::give(const Given& given) {
  const auto earlier = std::ranges::find(given_, given.name, &Given::name);
  (earlier != given_.end() ? *earlier : given_.emplace_back()) = given;
  return *this;
}

void Call::disagree(std::string_view about) const {
  throw Fault(Fault::Code::pack, "the addon and the built-in kernel " + kernel_.name +
                                     " disagree about " + std::string(about) +
                                     ". Build or install safe-sycl again.");
}

void Call::launch(std::uint64_t items, std::uint64_t group) const {
  if (given_.size() != kernel_.parameters.size()) disagree("the number of its parameters");
  Dispatch dispatch{.words = {}, .range = {items, 1, 1}, .group = {group, 1, 1}};
  LaunchWords words(dispatch);
  for (const Parameter& parameter : kernel_.parameters) {
    const auto given = std::ranges::find(given_, parameter.name, &Given::name);
    if (given == given_.end() || given->kind != parameter.kind) disagree(parameter.name);
    if (parameter.kind == Parameter::Kind::array) {
      words.add_array(parameter, given->array.address, given->array.bytes);
    } else if (parameter.kind == Parameter::Kind::local) {
      words.add_local(parameter, given->bits.low, device_.info);
    } else {
      words.add_scalar(parameter, given->bits.low, given->bits.high);
    }
  }
  dispatch.words.insert(dispatch.words.end(), appended_.begin(), appended_.end());
  device_.stream->launch(kernel_, dispatch);
}

std::optional<device_error> Call::failure() const {
  std::optional<device_error> error = device_.stream->take_error();
  if (error && error->kind == safe_numbers::error_kind::unknown) disagree("its sizes");
  return error;
}

}  // namespace safe_sycl::device
