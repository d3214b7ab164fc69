"""From the address given, sends malformed packets and then 3,000 invented agents to the test's own LAN."""
import random
import socket
import struct
import sys
import time

address = sys.argv[1]
out = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
out.bind((address, 5353))
out.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(address))


def strings(parts):
    return b"".join(bytes([len(part)]) + part.encode() for part in parts)


def name(text):
    return strings(text.split(".")) + b"\0"


def record(owner, kind, data):
    return name(owner) + struct.pack("!HHIH", kind, 1, 120, len(data)) + data


def agent(label):
    instance, host = f"{label}._hercules._tcp.local", f"{label}.local"
    return (
        struct.pack("!6H", 0, 0x8400, 0, 4, 0, 0)
        + record("_hercules._tcp.local", 12, name(instance))
        + record(instance, 33, struct.pack("!3H", 0, 0, 8421) + name(host))
        + record(instance, 16, strings([f"id={label}", "role=agent", "path=/", "rev=1"]))
        + record(host, 1, socket.inet_aton(address))
    )


def damaged(packet):
    changed = bytearray(packet)
    for _ in range(3):
        changed[random.randrange(len(changed))] = random.randrange(256)
    return changed[: random.choice([len(changed), random.randrange(len(changed))])]


random.seed(1)
packets = [damaged(agent("invented")) for _ in range(1000)] + [agent(f"invented-{n}") for n in range(3000)]
for packet in packets:
    out.sendto(packet, ("224.0.0.251", 5353))
    time.sleep(0.0005)
