"""Finds one agent with python-zeroconf, fetches its manifest from the advertised address and prints both."""
import json
import queue
import urllib.request

from zeroconf import ServiceBrowser, Zeroconf

SERVICE = "_hercules._tcp.local."

names = queue.Queue()
zeroconf = Zeroconf()
ServiceBrowser(zeroconf, SERVICE, handlers=[lambda name, **_: names.put(name)])
info = zeroconf.get_service_info(SERVICE, names.get(timeout=20), timeout=10_000)
zeroconf.close()

txt = {key.decode(): value.decode() for key, value in info.properties.items()}
url = f"http://{info.parsed_addresses()[0]}:{info.port}{txt['path']}"
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
print(json.dumps({"url": url, "txt": txt, "manifest": json.load(direct.open(url, timeout=10))}))
