/** Why a pin, a bus or a port cannot be used, each with its fix. */
import { defineTexts } from '../../base/messages.ts'

export const BOOT_CONFIG = '/boot/firmware/config.txt'
const SIMULATE = 'or add --simulate to try the profile without hardware.'
const UART = `"enable_uart=1" ("dtparam=uart0=on" on a Pi 5) to ${BOOT_CONFIG}, turn the serial console off and reboot.`
const SIMULATE_RU = 'или добавьте --simulate, чтобы опробовать профиль без оборудования.'
const UART_RU = `«enable_uart=1» (на Pi 5 — «dtparam=uart0=on») в ${BOOT_CONFIG}, отключите последовательную консоль и перезагрузитесь.`

const en = {
  pinClosed: (p: { name: string }) => `${p.name} was closed. Claim it again.`,
  pinShared: (p: { name: string; holder: string }) =>
    `${p.name} ${p.holder === p.name ? 'is in use by another device' : `shares its PWM channel with ${p.holder}`} in this profile. Choose another pin.`,
  busStuck: (p: { name: string; count: number }) =>
    `${p.name} is stuck: ${p.count} requests are waiting for it. Check the wiring, then switch the power off and on.`,
  pinBusy: (p: { gpio: number }) =>
    `GPIO${p.gpio} is in use by another program or a kernel driver. Run "gpioinfo" to see which, or choose another pin.`,
  noPull: (p: { gpio: number; up: boolean }) =>
    `sysfs cannot pull GPIO${p.gpio} ${p.up ? 'up' : 'down'}. Add "gpio=${p.gpio}=ip,${p.up ? 'pu' : 'pd'}" to ${BOOT_CONFIG} and reboot, or fit a 10 kΩ resistor to ${p.up ? '3.3 V' : 'ground'}; then set "pull: none".`,
  noPwm: (p: { gpio: number }) => `GPIO${p.gpio} has no hardware PWM. Use GPIO12, 13, 18 or 19.`,
  pwmElsewhere: (p: { connected: number[]; gpio: number; overlay: string }) =>
    `Hardware PWM is connected to GPIO${p.connected.join(' and GPIO')}, and not to GPIO${p.gpio}. Write "${p.overlay}" in ${BOOT_CONFIG} and reboot.`,
  pwmOff: (p: { overlay: string }) =>
    `Hardware PWM is not enabled. Add "${p.overlay}" to ${BOOT_CONFIG} and reboot.`,
  pwmBusy: (p: { gpio: number }) =>
    `A kernel driver uses the PWM channel of GPIO${p.gpio}. Remove its overlay from ${BOOT_CONFIG}.`,
  badFrequency: (p: { hertz: number; gpio: number }) =>
    `The kernel refused ${p.hertz} Hz on GPIO${p.gpio}. Choose another frequency.`,
  stopOtherAgent: 'Another agent is running: stop it first ("sudo systemctl stop hercules-edge").',
  unexport:
    'It was exported under /sys/class/gpio. Reboot, write its number there to "unexport", or set board.gpio to sysfs.',
  freePin: `Stop that program, remove its overlay from ${BOOT_CONFIG}, or choose another pin.`,
  pinRefused: (p: { gpio: number; as: string }) =>
    `The kernel refused GPIO${p.gpio} as an ${p.as}. Check that no bus in ${BOOT_CONFIG} uses it. On Linux older than 5.10, set board.gpio to sysfs.`,
  pinHeld: (p: { gpio: number; consumer: string; fix: string }) =>
    `GPIO${p.gpio} is in use by "${p.consumer || 'the kernel'}". ${p.fix}`,
  noPin: (p: { gpio: number; chip: string; last: number }) =>
    `There is no GPIO${p.gpio}: ${p.chip} has lines 0 to ${p.last}. Use the BCM number, not the position on the header.`,
  noChip: (p: { wanted?: string; labels: string }) =>
    `${p.wanted ? `There is no GPIO chip "${p.wanted}"` : "No GPIO chip here is a Pi's header"}. Set board.chip to one of ${p.labels}, ${SIMULATE}`,
  i2cClosed: (p: { device: string }) => `${p.device} was closed. Open it again.`,
  someBytes: (p: { moved: number; all: number }) => `${p.moved} of ${p.all} bytes`,
  noBus: (p: { path: string }) =>
    `There is no ${p.path}. The header's pins 3 and 5 are bus 1; another bus needs its overlay in ${BOOT_CONFIG}.`,
  i2cBusy: (p: { device: string }) =>
    `${p.device} belongs to a kernel driver. Remove its overlay from ${BOOT_CONFIG}, or read it with the iio or hwmon driver.`,
  i2cUnsupported: (p: { path: string }) =>
    `The adapter of ${p.path} cannot make this kind of transfer. Use another bus.`,
  i2cSilent: (p: { device: string; cause: string; adapter: number }) =>
    `${p.device} did not answer (${p.cause}). Check its power and the SDA and SCL wires; "i2cdetect -y ${p.adapter}" lists the addresses that answer.`,
  address: (p: { bus: number; address: number }) =>
    `Address 0x${p.address.toString(16).padStart(2, '0')} on I²C bus ${p.bus}`,
  i2cBus: (p: { bus: number }) => `I²C bus ${p.bus}`,
  i2cOff: `I²C is not enabled on the header. Run "sudo raspi-config nonint do_i2c 0", or add "dtparam=i2c_arm=on" to ${BOOT_CONFIG} and "i2c-dev" to /etc/modules; then reboot.`,
  serialOff: `The header's serial port is not enabled. Add ${UART}`,
  failed: (p: { path: string; cause: string }) =>
    `${p.path} failed (${p.cause}). Run "dmesg" to see the kernel's reason.`,
  forbidden: (p: { path: string; group: string }) =>
    `This user may not use ${p.path}. Run "sudo usermod -aG ${p.group} USER" for the user that runs the agent, then log in again or restart the service.`,
  noModule: (p: { purpose: string; name: string; reason: string }) =>
    `${p.purpose} needs the module "${p.name}", which did not load (${p.reason}). Run "sudo apt install build-essential python3", then install hercules-edge again.`,
  portLost: (p: { path: string }) => `${p.path} is no longer open. Check its cable.`,
  noPort: (p: { path: string }) =>
    `There is no ${p.path}. For the header's pins, add ${UART} For a USB adapter, look in /dev/serial/by-id.`,
  portBusy: (p: { path: string }) =>
    `Another program has ${p.path} open. Run "sudo fuser -v ${p.path}" to see which, and stop it.`,
  wrongBackEnd: (p: { gpio: string }) =>
    `board.gpio is ${p.gpio}, which this kernel does not offer. Set it to auto.`,
  noGpio: `This machine has no GPIO chip. Run on a Raspberry Pi (in a container, pass /dev/gpiochip* in), ${SIMULATE}`,
  notLinux: (p: { what: string; platform: string }) =>
    `${p.what} needs Linux, and this is ${p.platform}. Run on a Raspberry Pi, ${SIMULATE}`,
  released: (p: { name: string }) => `${p.name} was used after it was released.`,
  noChipAttached: (p: { name: string }) => `${p.name} did not answer: no chip is attached.`,
  inUse: (p: { name: string }) => `${p.name} is already in use. Give each device one of its own.`,
}

const ru: typeof en = {
  pinClosed: p => `Вывод ${p.name} закрыт. Займите его заново.`,
  pinShared: p =>
    `В этом профиле ${p.name} ${p.holder === p.name ? 'занят другим устройством' : `делит канал ШИМ с ${p.holder}`}. Выберите другой вывод.`,
  busStuck: p =>
    `${p.name}: нет ответа, запросов в очереди — ${p.count}. Проверьте провода, затем выключите и включите питание.`,
  pinBusy: p =>
    `GPIO${p.gpio} занят другой программой или драйвером ядра. Чем именно, покажет «gpioinfo». Или выберите другой вывод.`,
  noPull: p =>
    `Через sysfs нельзя включить подтяжку GPIO${p.gpio}. Добавьте «gpio=${p.gpio}=ip,${p.up ? 'pu' : 'pd'}» в ${BOOT_CONFIG} и перезагрузитесь или поставьте резистор 10 кОм на ${p.up ? '3,3 В' : 'землю'}, а затем задайте «pull: none».`,
  noPwm: p => `На GPIO${p.gpio} нет аппаратного ШИМ. Используйте GPIO12, 13, 18 или 19.`,
  pwmElsewhere: p =>
    `Аппаратный ШИМ подключён к GPIO${p.connected.join(' и GPIO')}, а не к GPIO${p.gpio}. Впишите «${p.overlay}» в ${BOOT_CONFIG} и перезагрузитесь.`,
  pwmOff: p => `Аппаратный ШИМ не включён. Добавьте «${p.overlay}» в ${BOOT_CONFIG} и перезагрузитесь.`,
  pwmBusy: p => `Канал ШИМ вывода GPIO${p.gpio} занят драйвером ядра. Уберите его оверлей из ${BOOT_CONFIG}.`,
  badFrequency: p => `Ядро не приняло частоту ${p.hertz} Гц на GPIO${p.gpio}. Выберите другую.`,
  stopOtherAgent: 'Работает другой агент: сначала остановите его («sudo systemctl stop hercules-edge»).',
  unexport:
    'Он экспортирован в /sys/class/gpio. Перезагрузитесь, запишите там его номер в «unexport» или задайте «board.gpio: sysfs».',
  freePin: `Остановите эту программу, уберите её оверлей из ${BOOT_CONFIG} или выберите другой вывод.`,
  pinRefused: p =>
    `Ядро не дало сделать GPIO${p.gpio} ${p.as === 'input' ? 'входом' : 'выходом'}. Проверьте, не занят ли он шиной в ${BOOT_CONFIG}. В Linux до версии 5.10 задайте «board.gpio: sysfs».`,
  pinHeld: p => `GPIO${p.gpio} занят: его использует ${p.consumer ? `«${p.consumer}»` : 'ядро'}. ${p.fix}`,
  noPin: p =>
    `Вывода GPIO${p.gpio} нет: у ${p.chip} есть линии от 0 до ${p.last}. Пишите номер BCM, а не номер контакта на разъёме.`,
  noChip: p =>
    `Нет контроллера GPIO ${p.wanted ? `«${p.wanted}»` : 'для разъёма Pi'}. Задайте в board.chip один из имеющихся (${p.labels}) ${SIMULATE_RU}`,
  i2cClosed: p => `${p.device} закрыт. Откройте его заново.`,
  someBytes: p => `байт: ${p.moved} из ${p.all}`,
  noBus: p =>
    `Нет ${p.path}. Контакты 3 и 5 разъёма — это шина 1; для другой шины нужен её оверлей в ${BOOT_CONFIG}.`,
  i2cBusy: p =>
    `${p.device} занят драйвером ядра. Уберите его оверлей из ${BOOT_CONFIG} или читайте датчик драйвером iio или hwmon.`,
  i2cUnsupported: p => `Адаптер ${p.path} не поддерживает такой обмен. Используйте другую шину.`,
  i2cSilent: p =>
    `${p.device} не отвечает (${p.cause}). Проверьте питание и провода SDA и SCL; какие адреса отвечают, покажет «i2cdetect -y ${p.adapter}».`,
  address: p => `Адрес 0x${p.address.toString(16).padStart(2, '0')} на шине I²C ${p.bus}`,
  i2cBus: p => `Шина I²C ${p.bus}`,
  i2cOff: `Шина I²C на разъёме не включена. Выполните «sudo raspi-config nonint do_i2c 0» или добавьте «dtparam=i2c_arm=on» в ${BOOT_CONFIG} и «i2c-dev» в /etc/modules, затем перезагрузитесь.`,
  serialOff: `Последовательный порт на разъёме не включён. Добавьте ${UART_RU}`,
  failed: p => `Сбой ${p.path} (${p.cause}). Причину покажет «dmesg».`,
  forbidden: p =>
    `У этого пользователя нет доступа к ${p.path}. Выполните «sudo usermod -aG ${p.group} ИМЯ» для пользователя, от которого работает агент, затем войдите заново или перезапустите службу.`,
  noModule: p =>
    `Не загрузился нужный модуль «${p.name}» (${p.reason}). Выполните «sudo apt install build-essential python3» и установите hercules-edge заново.`,
  portLost: p => `Порт ${p.path} закрылся. Проверьте его кабель.`,
  noPort: p =>
    `Нет ${p.path}. Для контактов разъёма добавьте ${UART_RU} Переходник USB ищите в /dev/serial/by-id.`,
  portBusy: p =>
    `Порт ${p.path} открыт другой программой. Найдите её командой «sudo fuser -v ${p.path}» и остановите.`,
  wrongBackEnd: p => `В board.gpio задано ${p.gpio}, а это ядро так не умеет. Задайте auto.`,
  noGpio: `На этой машине нет контроллера GPIO. Запустите агента на Raspberry Pi (в контейнер передайте /dev/gpiochip*) ${SIMULATE_RU}`,
  notLinux: p =>
    `Для ${p.what} нужен Linux, а здесь ${p.platform}. Запустите агента на Raspberry Pi ${SIMULATE_RU}`,
  released: p => `${p.name}: обращение после освобождения.`,
  noChipAttached: p => `${p.name} не отвечает: микросхема не подключена.`,
  inUse: p => `${p.name} уже занят. Каждому устройству нужен свой.`,
}

declare module '../../base/messages.ts' {
  interface Catalogue {
    board: typeof en
  }
}

export const texts = defineTexts('board', { en, ru })
