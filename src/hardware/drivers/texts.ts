/** Why a part gave no value or cannot be set up, each with its fix. */
import { defineTexts } from '../../base/messages.ts'

const en = {
  notListening: 'Only a running agent listens to the broker. Start it, then run doctor again.',
  offline: 'It went offline, and has sent no value since. Check the device.',
  noDht: (p: { gpio: number }) =>
    `The kernel has no DHT22 on GPIO${p.gpio}. Add dtoverlay=dht11,gpiopin=${p.gpio} to config.txt and reboot.`,
  checkDht: (p: { gpio: number }) =>
    `Check the DHT22's power, its data wire on GPIO${p.gpio} and its 10 kΩ resistor to 3.3 V.`,
  dhtImpossible: (p: { advice: string }) => `The DHT22 gave an impossible answer. ${p.advice}`,
  checkMeter: (p: { address: number; any: number }) =>
    `It answers only with mains on its terminals, and may not be at address ${p.address}: any meter answers at ${p.any}.`,
  meterGarbled: (p: { cause: string }) =>
    `The PZEM-004T gave a garbled answer (${p.cause}). Keep its wires away from the mains.`,
  onThroughBoot:
    'A PWM pin is low until the agent starts, so this output would be fully on through every boot. Invert the signal with a transistor and remove activeLow, or switch it with "driver: relay".',
  notPwmPin: (p: { pins: string }) => `This pin has no hardware PWM. Use one of: ${p.pins}.`,
  longPulses: (p: { gpio: number; hertz: number }) =>
    `The servo's pulses on GPIO${p.gpio} do not fit in a period at ${p.hertz} Hz. Most servos take 50.`,
  inputFault: (p: { input: string }) => `The chip reports a fault on ${p.input}. Check what is wired to it.`,
  notHost: 'This is not a host. Write a name or an IP address alone, such as router.local or 192.168.1.1.',
  noLatency: (p: { host: string }) => `${p.host} does not answer, so there is no latency to measure.`,
  oddOutput: 'its output is not understood',
  noPing: (p: { reason: string }) =>
    `The ping program cannot be used (${p.reason}). Install iputils-ping, and let this user's group ping (sysctl net.ipv4.ping_group_range).`,
  badScale: (p: { text: string; choices: string }) =>
    `"${p.text}" is not a full scale of this chip. Write one of: ${p.choices}.`,
  input: (p: { input: number }) => `input ${p.input}`,
  adsStuck: (p: { place: string }) => `The ADS1115 at ${p.place} is stuck. Check SDA and SCL.`,
  beyondScale: (p: { input: number; place: string; volts: number }) =>
    `Input ${p.input} of the ADS1115 at ${p.place} is beyond ${p.volts} V. Raise fullScale, or check the wiring.`,
  notConverted: (p: { place: string }) =>
    `The chip at ${p.place} did not finish converting. Check that it is an ADS1115, and that no other program uses it.`,
  scdStopped: (p: { place: string }) =>
    `The SCD4x at ${p.place} has stopped measuring, as it does after losing power. Check its supply wires.`,
  bmeFault: (p: { place: string; blank: boolean }) =>
    `The BME280 at ${p.place} ${p.blank ? 'has blank calibration data' : 'did not finish measuring'}. Check its power and wires.`,
  notBme: (p: { place: string; id: string }) =>
    `The chip at ${p.place} has id ${p.id}, so it is not a BME280 (0x60). Check the address and the driver.`,
  onlyBmp: (p: { place: string }) =>
    `The chip at ${p.place} is a BMP280, which has no humidity sensor, though it is often sold as a BME280. Fit a BME280, or write "chip: bmp280" to do without humidity.`,
  seeDmesg: 'Run "dmesg" for the reason.',
  noSupplyDriver:
    "This kernel cannot read the Pi's under-voltage alarm: Debian's is built without the driver. Use Raspberry Pi OS, or watch the red light, which goes out when the supply sags.",
  noSupplyAlarm: 'This machine does not report under-voltage.',
  chipGarbled: (p: { place: string }) =>
    `The chip at ${p.place} gave a garbled answer. Check that the driver fits the chip, and shorten its wires.`,
  notInput: (p: { text: string; example: string[] }) =>
    `"${p.text}" is not an input's name. Write one like ${p.example.join(' or ')}.`,
  severalChips: (p: { chip: string; paths: string }) =>
    `There are several ${p.chip} chips: ${p.paths}. Write the end of this one's path as "device".`,
  chipAt: (p: { name: string; path: string }) => `${p.name} at ${p.path}`,
  noChip: (p: { chip: string; root: string; others: string[] }) =>
    `There is no ${p.chip} in ${p.root}. Found: ${p.others.join(', ') || 'none'}. Check its wires and its dtoverlay line in config.txt.`,
  checkChip: "Check the chip's power and wires.",
  noInput: (p: { folder: string; input: string; inputs: string }) =>
    `The chip in ${p.folder} has no input "${p.input}". It has: ${p.inputs || 'none'}.`,
  unreadable: (p: { path: string; cause: string; advice: string }) =>
    `The kernel could not read ${p.path} (${p.cause}). ${p.advice}`,
  notNumber: (p: { path: string; advice: string }) => `${p.path} does not hold a number. ${p.advice}`,
  badAddress: (p: { text: string; choices: string[] }) =>
    `This chip cannot have address "${p.text}". Write ${p.choices.join(' or ')}.`,
  place: (p: { address: string; bus: number }) => `${p.address} on I²C bus ${p.bus}`,
  probeGone: (p: { id: string; others: string }) =>
    `Probe ${p.id} is not in its message, which has: ${p.others}. Check the wiring, or write a new probe's "id".`,
  junk: (p: { value: string; binary: boolean }) =>
    `It sent ${p.value}, which is not ${p.binary ? 'on or off' : 'a number'}. Check the device.`,
  largePayload: (p: { size: number; most: number }) =>
    `It sent ${p.size} bytes, and the limit is ${p.most}. Check the topic.`,
  noPath: (p: { path: string; value: string }) => `Its message has no ${p.path}: ${p.value}. Check the path.`,
  anySender: (p: { sender: string }) =>
    `Any sender in range can write to this topic. If ${p.sender} is yours, write it as "id".`,
  otherSender: (p: { id: string; sender: string }) =>
    `Nothing has come from ${p.id}. The last sender was ${p.sender}.`,
  noProbeSent: (p: { id: string }) => `Its message has no probe ${p.id}.`,
  severalValues: (p: { value: string }) => `It sent ${p.value}. Name one value in it with path.`,
  sentSwitch: (p: { value: string }) => `It sent ${p.value}. For on and off, add "binary: yes".`,
  notPort: (p: { text: string }) =>
    `"${p.text}" is not a port. Write its whole path, such as /dev/serial0 or /dev/ttyUSB0.`,
  silent: (p: { part: string; path: string; advice: string }) =>
    `The ${p.part} on ${p.path} is silent. Check that its TX goes to the Pi's RX and its RX to TX. ${p.advice}`,
  noFrame: (p: { heard: number; path: string; part: string }) =>
    `${p.heard} bytes came on ${p.path}, but no good ${p.part} frame. Check the ground wire, and that the serial console is off.`,
  warmingUp: (p: { part: string; left: string }) =>
    `The ${p.part} is warming up. Its readings start in ${p.left}.`,
  needs5V: 'It needs 5 V.',
  needsSet: 'It needs 5 V, and its SET pin high or unconnected.',
  badTopic:
    'This is not one exact topic. Write up to 200 characters, with no + or #, such as zigbee2mqtt/cellar.',
  tooBright: 'The BH1750 is past its limit of 121,000 lx. Shade it, or check its SDA wire if it is dark.',
  noCpuTemperature: 'This machine does not report its CPU temperature.',
  noMemory: 'This machine does not report its memory.',
  unmeasuredDisk: (p: { path: string; cause: string }) =>
    `The disk that holds ${p.path} cannot be measured (${p.cause}). Check "path".`,
  notOnDisk: (p: { path: string }) => `${p.path} is not on a disk. Check "path".`,
  notProbeId: (p: { text: string; folder: string }) =>
    `"${p.text}" is not a probe's id. Write one like 28-0316a2797cff; "ls ${p.folder}" lists them.`,
  probe: (p: { id?: string }) => (p.id ? `probe ${p.id}` : 'the only DS18B20 probe'),
  noOneWire: (p: { gpio: number }) =>
    `There is no 1-Wire bus. Add dtoverlay=w1-gpio,gpiopin=${p.gpio} to config.txt and reboot.`,
  severalProbes: (p: { probes: string }) =>
    `There are several probes: ${p.probes}. Write the id of this one in the profile.`,
  noProbe: (p: { id?: string; others: string; gpio: number }) =>
    `${p.id ? `Probe ${p.id} is not` : 'No DS18B20 probe is'} on the 1-Wire bus.${p.others && ` Found: ${p.others}.`} Check the data wire on GPIO${p.gpio} and its 4.7 kΩ resistor to 3.3 V.`,
  probeGarbled: (p: { probe: string }) =>
    `Probe ${p.probe} gave a garbled answer. Check its wires and the 4.7 kΩ resistor, or shorten the cable.`,
  probeZeros: (p: { probe: string }) =>
    `Probe ${p.probe} answered with zeros. Check for a broken or shorted data wire, and the 4.7 kΩ resistor.`,
  probeRestarted: (p: { probe: string }) =>
    `Probe ${p.probe} restarted and gave its power-on value, not a temperature. Check its 3.3 V wire.`,
  probeStarved: (p: { probe: string }) =>
    `Probe ${p.probe} could not finish measuring, which is a sign of too little power. Check its 3.3 V wire.`,
}

const ru: typeof en = {
  notListening: 'Брокер слушает только работающий агент. Запустите его и повторите doctor.',
  offline: 'Устройство пропало из сети и с тех пор ничего не присылало. Проверьте его.',
  noDht: p =>
    `Ядро не видит DHT22 на GPIO${p.gpio}. Добавьте dtoverlay=dht11,gpiopin=${p.gpio} в config.txt и перезагрузитесь.`,
  checkDht: p => `Проверьте питание DHT22, провод данных на GPIO${p.gpio} и резистор 10 кОм на 3,3 В.`,
  dhtImpossible: p => `DHT22 выдал невозможное значение. ${p.advice}`,
  checkMeter: p =>
    `Счётчик отвечает, только когда на клеммах есть сетевое напряжение. Его адрес может быть не ${p.address}; по адресу ${p.any} отвечает любой.`,
  meterGarbled: p => `Ответ PZEM-004T искажён (${p.cause}). Проложите его провода подальше от силовых.`,
  onThroughBoot:
    'До запуска агента на выводе ШИМ низкий уровень, поэтому при каждой загрузке выход был бы включён на полную. Инвертируйте сигнал транзистором и уберите activeLow или используйте «driver: relay».',
  notPwmPin: p => `На этом выводе нет аппаратного ШИМ. Подойдут: ${p.pins}.`,
  longPulses: p =>
    `Импульсы сервопривода на GPIO${p.gpio} не умещаются в период при ${p.hertz} Гц. Обычно нужно 50.`,
  inputFault: p =>
    `Микросхема сообщает о неисправности на входе ${p.input}. Проверьте, что к нему подключено.`,
  notHost: 'Это не имя узла. Напишите только имя или IP-адрес, например router.local или 192.168.1.1.',
  noLatency: p => `${p.host} не отвечает, поэтому задержку не измерить.`,
  oddOutput: 'её вывод непонятен',
  noPing: p =>
    `Программа ping не работает (${p.reason}). Установите iputils-ping и разрешите её группе этого пользователя (sysctl net.ipv4.ping_group_range).`,
  badScale: p => `У этой микросхемы нет шкалы «${p.text}». Напишите одну из этих: ${p.choices}.`,
  input: p => `вход ${p.input}`,
  adsStuck: p => `ADS1115 по адресу ${p.place} завис. Проверьте SDA и SCL.`,
  beyondScale: p =>
    `На входе ${p.input} ADS1115 по адресу ${p.place} больше ${p.volts.toLocaleString('ru')} В. Увеличьте fullScale или проверьте провода.`,
  notConverted: p =>
    `Микросхема по адресу ${p.place} не закончила преобразование. Проверьте, что это ADS1115 и что её не использует другая программа.`,
  scdStopped: p =>
    `SCD4x по адресу ${p.place} перестал измерять: так бывает после пропадания питания. Проверьте провода питания.`,
  bmeFault: p =>
    `BME280 по адресу ${p.place} ${p.blank ? 'не содержит калибровки' : 'не закончил измерение'}. Проверьте питание и провода.`,
  notBme: p =>
    `У микросхемы по адресу ${p.place} идентификатор ${p.id}, значит, это не BME280 (0x60). Проверьте адрес и драйвер.`,
  onlyBmp: p =>
    `По адресу ${p.place} стоит BMP280: у него нет датчика влажности, хотя его часто продают как BME280. Поставьте BME280 или напишите «chip: bmp280», чтобы обойтись без влажности.`,
  seeDmesg: 'Причину покажет «dmesg».',
  noSupplyDriver:
    'Это ядро не сообщает о просадках напряжения: в Debian оно собрано без нужного драйвера. Используйте Raspberry Pi OS или следите за красным светодиодом: при просадке он гаснет.',
  noSupplyAlarm: 'Эта машина не сообщает о просадках напряжения.',
  chipGarbled: p =>
    `Ответ микросхемы по адресу ${p.place} искажён. Проверьте, подходит ли ей драйвер, и укоротите провода.`,
  notInput: p => `«${p.text}» — не имя входа. Напишите, например, ${p.example.join(' или ')}.`,
  severalChips: p => `Микросхем ${p.chip} несколько: ${p.paths}. Напишите в «device» конец пути к нужной.`,
  chipAt: p => `${p.name} (${p.path})`,
  noChip: p =>
    `В ${p.root} нет ${p.chip}. Найдено: ${p.others.join(', ') || 'ничего'}. Проверьте провода и строку dtoverlay в config.txt.`,
  checkChip: 'Проверьте питание и провода микросхемы.',
  noInput: p => `У микросхемы в ${p.folder} нет входа «${p.input}». Её входы: ${p.inputs || 'нет'}.`,
  unreadable: p => `Ядро не смогло прочитать ${p.path} (${p.cause}). ${p.advice}`,
  notNumber: p => `В ${p.path} не число. ${p.advice}`,
  badAddress: p => `У этой микросхемы не бывает адреса «${p.text}». Напишите ${p.choices.join(' или ')}.`,
  place: p => `${p.address} на шине I²C ${p.bus}`,
  probeGone: p =>
    `Датчика ${p.id} нет в сообщении, в нём только ${p.others}. Проверьте провода или впишите «id» нового датчика.`,
  junk: p => `Пришло ${p.value}, а нужно ${p.binary ? '«on» или «off»' : 'число'}. Проверьте устройство.`,
  largePayload: p => `Пришло байт: ${p.size}, а предел — ${p.most}. Проверьте топик.`,
  noPath: p => `В сообщении нет ${p.path}: ${p.value}. Проверьте path.`,
  anySender: p =>
    `В этот топик может писать любой передатчик поблизости. Если ${p.sender} ваш, впишите его в «id».`,
  otherSender: p =>
    `От ${p.id} ничего не приходило. Последний передатчик: ${p.sender === '"unnamed"' ? 'без имени' : p.sender}.`,
  noProbeSent: p => `В сообщении нет датчика ${p.id}.`,
  severalValues: p => `Пришло ${p.value}. Укажите в path одно из этих значений.`,
  sentSwitch: p => `Пришло ${p.value}. Для значений «включено» и «выключено» добавьте «binary: yes».`,
  notPort: p => `«${p.text}» — не порт. Напишите полный путь, например /dev/serial0 или /dev/ttyUSB0.`,
  silent: p =>
    `${p.part} на ${p.path} молчит. Проверьте, что его TX идёт на RX платы, а RX — на TX. ${p.advice}`,
  noFrame: p =>
    `На ${p.path} пришло байт: ${p.heard}, но ни одного целого кадра ${p.part}. Проверьте провод земли и что последовательная консоль отключена.`,
  warmingUp: p => `${p.part} прогревается. Показания появятся через ${p.left}.`,
  needs5V: 'Ему нужно 5 В.',
  needsSet: 'Ему нужно 5 В, а вывод SET должен быть свободен или под высоким уровнем.',
  badTopic: 'Нужен один точный топик: до 200 символов, без + и #, например zigbee2mqtt/cellar.',
  tooBright:
    'BH1750 зашкаливает: больше 121 000 лк. Затените его, а если вокруг темно, проверьте провод SDA.',
  noCpuTemperature: 'Эта машина не сообщает температуру процессора.',
  noMemory: 'Эта машина не сообщает, сколько занято памяти.',
  unmeasuredDisk: p => `Не удаётся измерить диск, на котором лежит ${p.path} (${p.cause}). Проверьте «path».`,
  notOnDisk: p => `${p.path} лежит не на диске. Проверьте «path».`,
  notProbeId: p =>
    `«${p.text}» — не идентификатор датчика. Он выглядит как 28-0316a2797cff; список покажет «ls ${p.folder}».`,
  probe: p => (p.id ? `датчик ${p.id}` : 'единственный датчик DS18B20'),
  noOneWire: p =>
    `Шина 1-Wire не включена. Добавьте dtoverlay=w1-gpio,gpiopin=${p.gpio} в config.txt и перезагрузитесь.`,
  severalProbes: p => `Датчиков несколько: ${p.probes}. Впишите в профиль id нужного.`,
  noProbe: p =>
    `На шине 1-Wire нет датчика ${p.id ?? 'DS18B20'}.${p.others && ` Найдены: ${p.others}.`} Проверьте провод данных на GPIO${p.gpio} и резистор 4,7 кОм на 3,3 В.`,
  probeGarbled: p =>
    `Ответ датчика ${p.probe} искажён. Проверьте провода и резистор 4,7 кОм или укоротите кабель.`,
  probeZeros: p =>
    `Датчик ${p.probe} ответил нулями. Проверьте резистор 4,7 кОм и провод данных: нет ли обрыва или замыкания.`,
  probeRestarted: p =>
    `Датчик ${p.probe} перезапустился и выдал начальное значение вместо температуры. Проверьте его провод 3,3 В.`,
  probeStarved: p =>
    `Датчик ${p.probe} не смог закончить измерение: похоже, ему не хватает питания. Проверьте его провод 3,3 В.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    drivers: typeof en
  }
}

export const texts = defineTexts('drivers', { en, ru })
