'use strict';

// Jobs of the tasks that number strings, over random bytes whose bounds are mostly sound.

const { Message } = require('../../../dist/runtime/message');
const { Task } = require('../../../dist/runtime/task');

const BYTES = [0, 0x61, 0x61, 0x62, 0x7f, 0x80, 0xa0, 0xc3, 0xed, 0xf0, 0x9f, 0xff];

function stringJobs({ below, pick, oneIn }, addon) {
  let state = { id: addon.openState() };
  const bytesOf = (length) => Uint8Array.from({ length }, () => pick(BYTES));
  const numbersOf = (length) => Uint32Array.from({ length }, () => below(oneIn(200) ? 1e9 : 3));

  function textsOf(count) {
    const bounds = new Uint32Array(count + 1);
    const longest = pick([2, 6, 40]);
    for (let i = 0; i < count; i++) bounds[i + 1] = bounds[i] + below(longest);
    const bytes = bytesOf(bounds[count]);
    if (oneIn(10)) bounds[below(count + 1)] = below(2 ** 32);
    return { count, bytes, bounds, step: oneIn(30) ? below(3) : 1 };
  }

  function addPiece(task, rows) {
    const [form, texts] = [below(4), textsOf(rows)];
    task.number(0).number(rows).number(rows).number(form);
    if (form < 2) task.texts(texts);
    if (form === 2) task.read(texts.bytes).read(BigInt64Array.from(texts.bounds, BigInt));
    if (form === 3) {
      const views = Uint32Array.from({ length: 4 * rows }, (_, i) => (i % 4 ? 0 : below(20)));
      task
        .read(views)
        .number(1)
        .read(bytesOf(below(40)));
    }
    if (oneIn(2)) return task.number(0);
    return task
      .number(1)
      .read(bytesOf((rows >> 3) + 1))
      .number(below(9));
  }

  function someTask() {
    const rows = oneIn(100) ? 9000 : pick([0, 1, 7, 300]);
    const named = (name) => new Task(name).state(state);
    const into = (name) => named(name).write(numbersOf(rows));
    return pick([
      () => addPiece(into('numberStrings').number(below(2)).number(1), rows),
      () =>
        into('numberRepeatedStrings')
          .number(below(2))
          .texts(textsOf(below(9))),
      () => into('rankRows'),
      () => named('rankStrings').read(new Uint32Array(below(2))),
      () =>
        named('spellStrings')
          .number(below(20))
          .number(pick([0, 1, 2 ** 32])),
      () => new Task('writeUtf8').texts(textsOf(3)).read(numbersOf(rows)),
    ])();
  }

  return () => {
    if (oneIn(20)) {
      addon.closeState(state.id);
      state = { id: addon.openState() };
    }
    const message = new Message(undefined);
    for (let left = 1 + below(3); left > 0; left--) message.task(someTask());
    const { memories, commands } = message;
    return { memories, numbers: message.numbers().slice(0, 200), commands };
  };
}

module.exports = { stringJobs };
