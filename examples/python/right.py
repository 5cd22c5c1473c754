"""An at-least-once consumer on confluent-kafka. Its output is stdout."""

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
            # The timer commits only what store_offsets has been given.
            "enable.auto.offset.store": False,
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
            consumer.store_offsets(message)
    finally:
        consumer.close()


if __name__ == "__main__":
    main()
