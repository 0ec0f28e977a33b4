// Carries verdicts from the queues' threads to one JavaScript callback. It keeps the event loop
// alive exactly while a verdict is owed.
#pragma once

#include <napi.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "../runtime/queue.hpp"
#include "convert.hpp"

namespace safe_sycl::binding {

class Completions {
 public:
  explicit Completions(Napi::Function callback)
      : channel_(Channel::New(callback.Env(), callback, "safe-sycl", 0, 1, this)) {
    channel_.Unref(callback.Env());
  }

  // The queue must be destroyed before the environment's clean-up closes the channel.
  void submit(Napi::Env env, Queue& queue, Job job, double id) {
    queue.submit(std::move(job), [channel = channel_, id](Verdict verdict) {
      auto* const message = new Message{id, std::move(verdict)};
      if (channel.NonBlockingCall(message) != napi_ok) delete message;
    });
    if (owed_++ == 0) channel_.Ref(env);
  }

 private:
  struct Message {
    double id;
    Verdict verdict;
  };

  static void deliver(Napi::Env env, Napi::Function callback, Completions* self, Message* data) {
    const std::unique_ptr<Message> message(data);
    if (env == nullptr) return;
    if (--self->owed_ == 0) self->channel_.Unref(env);
    try {
      callback.Call({Napi::Number::New(env, message->id), from_verdict(env, message->verdict)});
    } catch (const Napi::Error&) {
      // The callback only settles a promise. It fails when its worker is being terminated.
    }
  }

  using Channel = Napi::TypedThreadSafeFunction<Completions, Message, deliver>;
  Channel channel_;
  std::size_t owed_ = 0;
};

}  // namespace safe_sycl::binding
