"""right.py with confluent-kafka's default way to commit."""

import os
import signal
import threading

from confluent_kafka import Consumer, KafkaException


def main() -> None:
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    consumer = Consumer(
        {
            "bootstrap.servers": os.environ["OFFSETLAB_BROKERS"],
            "group.id": os.environ["OFFSETLAB_GROUP"],
            "auto.offset.reset": "earliest",
            # WRONG: by default poll stores a message's offset as it returns it. Unlike
            # Java's client, this one commits from a thread of its own, even mid-write.
        }
    )
    consumer.subscribe([os.environ["OFFSETLAB_TOPIC"]])
    try:
        while not stopping.is_set():
            message = consumer.poll(0.2)
            if message is None:
                continue
            if error := message.error():
                raise KafkaException(error)
            print((message.value() or b"").decode(), flush=True)
    finally:
        consumer.close()


if __name__ == "__main__":
    main()
