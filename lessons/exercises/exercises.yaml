# In the order of the lessons. A name is a student's folder and the key of their progress, so it never changes.
- name: 01-commit-first
  title: The position moves before the output
  lesson: 1
  hints:
    - Read the events from the top. What did Kafka hold when the process died, and what did the sink hold?
    - A restart begins at the committed position. So a commit says that everything below it is in the sink.
    - Move CommitRecords below the loop that calls env.Output.
- name: 02-memory-queue
  title: A queue in memory counts as done
  lesson: 2
  hints:
    - Where is an order at the moment when it is committed? What is left of that place after a kill?
    - The poller knows what has been read. Only the writer knows what has been output.
    - Commit in the writer's goroutine, after it has written a batch. If that commit fails, log it and go on.
- name: 03-off-by-one
  title: Every restart repeats one order
  lesson: 3
  hints:
    - Compare the last offset that was output with the offset that was committed.
    - A position is the next offset to read, not the last one done.
    - Mark r.Offset + 1, or call client.MarkCommitRecords(r), which adds the one.
- name: 04-worker-pool
  title: A fast worker passes a slow one
  lesson: 5
  hints:
    - Offset 5 is written while offset 3 is still waiting. What does the mark for 5 say about 3?
    - Kafka stores one number for each partition, not a list of finished records.
    - Take the mark out of the workers. Mark the whole batch after workers.Wait has returned no error.
- name: 05-greedy-auto-commit
  title: The timer commits what was only polled
  lesson: 6
  hints:
    - The commit in the events comes from a timer. What was the loop doing when it fired?
    - A shorter or longer interval only moves the danger. Look at what the timer is allowed to commit.
    - Remove kgo.GreedyAutoCommit. By default, franz-go commits a poll's records only after the next poll.
- name: 06-latest
  title: Starting at the end of the log
  lesson: 6
  hints:
    - Had anything been committed for the partition that lost orders?
    - With no position, a consumer follows auto.offset.reset. The end of the log moves while it is down.
    - Give ConsumeResetOffset the offset kgo.NewOffset().AtStart().
- name: 07-swallowed-error
  title: Log the error and carry on
  lesson: 7
  hints:
    - The failed order is never committed. What is the next commit on its partition?
    - A commit covers everything below it. Nothing may be committed past an order that is not in the sink.
    - Return the error instead of continuing. The restart begins at the failed order.
- name: 08-poison
  title: One bad order stops the rest
  lesson: 7
  hints:
    - Each restart begins at the same position and meets the same order. Will another try ever help?
    - There are two kinds of error here. An outage passes, and simtest.ErrPoison does not.
    - If errors.Is(err, simtest.ErrPoison), call env.Skip(ctx, r.Value) and go on. Return any other error, also Skip's.
- name: 09-two-writes
  title: Output and position in separate writes
  lesson: 9
  hints:
    - Count the writes to the database for one batch. What does a restart find if only the first has happened?
    - Swapping the two turns the duplicates into loss. They have to be one write.
    - Drop the loop with env.Output, and call tx.Output(r.Value) next to tx.Set.
- name: 10-seen-before
  title: A filter that forgets
  lesson: 9
  hints:
    - Kafka delivers an order again after a restart or a rebalance. What is in the map at that moment?
    - The ids must live as long as the orders do, and an id and its order must be written together.
    - Inside one env.Transact, look the id up with tx.Get. If it is new, call tx.Set(id, "seen") and tx.Output(r.Value).
- name: 11-rebalance
  title: A rebalance empties the batch
  lesson: 10
  hints:
    - Look at the partition that lost orders. Did it change hands?
    - The first member gives up only some of its partitions. Who reads the others' orders again?
    - In revoked, delete from the batch only the records whose Partition is in gone[r.Topic]. slices.DeleteFunc helps.
- name: 12-aborted
  title: Orders that were never placed
  lesson: 10
  hints:
    - An aborted record is not removed from the log. A marker after it says that it does not count.
    - The consumer chooses whether to see such records. Kafka calls the setting isolation.level.
    - Add the option kgo.FetchIsolationLevel(kgo.ReadCommitted()).
- name: 13-commit-on-close
  title: One last commit on the way out
  lesson: 12
  hints:
    - The commit that does the harm comes after the error. Which line sends it?
    - CommitUncommittedOffsets commits all that was polled, and a deferred function also runs in the middle of a batch.
    - Remove the deferred commit, or keep a list of the records that were output and commit only those.
