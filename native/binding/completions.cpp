#include "completions.hpp"

#include <utility>

#include "convert.hpp"
#include "values.hpp"

namespace safe_sycl::binding {

Completions::Completions(Napi::Function callback, bool holds)
    : callback_(Callback::New(callback.Env(), callback, "safe-sycl", 0, 1, this)), holds_(holds) {
  callback_.Unref(callback.Env());
}

Queue::Done Completions::reporter(std::uint64_t id) const {
  return [callback = callback_, id](Ending ending) {
    auto* const message = new Message{id, std::move(ending)};
    if (callback.NonBlockingCall(message) != napi_ok) delete message;
  };
}

void Completions::submit(Napi::Env env, Queue& queue, std::uint64_t id, Job job,
                         std::span<const View> views, bool deferred) {
  if (holds_) hold_memory(job, views);
  if (holds_ && !deferred) {
    queue.submit(id, std::move(job), reporter(id));
  } else {
    if (deferred_.contains(id)) refuse("that job has not ended yet");
    Copies copies(job, holds_ ? std::span<const View>() : views);
    deferred_.emplace(id, Deferred{&queue, std::move(copies), std::move(job)});
  }
  if (owed_++ == 0) callback_.Ref(env);
}

void Completions::submit(Napi::Env env, Queue& queue, std::uint64_t id,
                         std::function<void()> task) {
  queue.submit(id, {}, [task = std::move(task), report = reporter(id)](Ending ending) {
    try {
      task();
    } catch (...) {
      ending.fault = current_fault();
    }
    report(std::move(ending));
  });
  if (owed_++ == 0) callback_.Ref(env);
}

Job& Completions::waiting_job(const Queue& queue, std::uint64_t id) {
  Deferred& entry = find(deferred_, id, "job")->second;
  if (!entry.job || entry.queue != &queue) refuse("that job cannot be begun");
  return *entry.job;
}

void Completions::begin(Queue& queue, std::uint64_t id) {
  Job job = std::move(waiting_job(queue, id));
  Deferred& entry = deferred_.at(id);
  entry.job.reset();
  try {
    entry.copies.copy_in(job);
  } catch (const std::exception&) {
    Ending ending;
    ending.fault = current_fault();
    return reporter(id)(std::move(ending));
  }
  queue.submit(id, std::move(job), reporter(id));
}

bool Completions::cancel(Napi::Env env, Queue& queue, std::uint64_t id) {
  const auto entry = deferred_.find(id);
  const bool dropped = (entry != deferred_.end() && entry->second.job) || queue.cancel(id);
  if (dropped) settle(env, id);
  return dropped;
}

void Completions::abandon(Napi::Env env, std::uint64_t id) {
  if (owed_ == 0 || !abandoned_.insert(id).second) refuse("that job is not awaited");
  settle(env, id);
}

void Completions::settle(Napi::Env env, std::uint64_t id) {
  deferred_.erase(id);
  if (--owed_ == 0) callback_.Unref(env);
}

void Completions::deliver(Napi::Env env, Napi::Function callback, Completions* self,
                          Message* data) {
  const std::unique_ptr<Message> message(data);
  if (env == nullptr || self->abandoned_.erase(message->id) != 0) return;
  try {
    const auto entry = self->deferred_.find(message->id);
    if (entry != self->deferred_.end() && !entry->second.copies.copy_back()) {
      message->ending.fault.emplace(Fault::Code::argument,
                                    "an array's buffer was detached or shrunk");
    }
    self->settle(env, message->id);
    callback.Call({Napi::Number::New(env, static_cast<double>(message->id)),
                   from_ending(env, std::move(message->ending), self->holds_)});
  } catch (const std::exception&) {
    // The callback only settles a promise. It fails when its worker is being terminated.
    return;
  }
}

}  // namespace safe_sycl::binding
