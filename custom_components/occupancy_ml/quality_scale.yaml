# Our own assessment. Home Assistant rates no custom integration.
rules:
  # Bronze
  action-setup: done
  appropriate-polling:
    status: done
    comment: >-
      Entities are never polled. A calendar is asked every 15 minutes, a thermal camera once a
      second, and a BACnet point that cannot report its changes every 10 seconds.
  brands:
    status: done
    comment: The icons are in brand/.
  common-modules: done
  config-flow: done
  config-flow-test-coverage:
    status: done
    comment: .ci/run fails unless the tests run every line of config_flow.py and flows/.
  dependency-transparency:
    status: done
    comment: >-
      numpy (BSD) and bacpypes3 (MIT) are on PyPI, from public repositories. How bacpypes3 builds
      its releases has not been checked.
  docs-actions: done
  docs-conditions:
    status: exempt
    comment: There are none. Home Assistant's own occupancy conditions work with the entities.
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers:
    status: exempt
    comment: There are none. Home Assistant's own occupancy triggers work with the entities.
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data:
    status: done
    comment: >-
      The building and each peripheral are their entry's runtime data. BACnet and the classifiers
      are layers above the building, and have typed keys in hass.data.
  test-before-configure:
    status: done
    comment: >-
      A node's key must open a report, a thermal sensor must send a frame, an MQTT topic must be
      heard, and BACnet must get its port.
  test-before-setup:
    status: done
    comment: >-
      A node waits for Bluetooth, and an unreadable model stops its sensor. A silent device stops
      nothing, since all of them push, and the other zones must go on.
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters: done
  docs-installation-parameters: done
  entity-unavailable:
    status: done
    comment: >-
      A device's readings are unavailable while it is silent. An estimate with no usable reading
      is unknown.
  integration-owner:
    status: todo
    comment: The manifest's codeowners needs a maintainer's GitHub name.
  log-when-unavailable:
    status: done
    comment: For each source of a zone, and each BACnet controller.
  parallel-updates: done
  reauthentication-flow:
    status: done
    comment: For a SLEEPIR node's key. Nothing else has credentials.
  test-coverage:
    status: done
    comment: .ci/run fails under 95 % of the integration's lines, counted over all its modules.

  # Gold
  devices: done
  diagnostics: done
  discovery:
    status: done
    comment: SLEEPIR nodes are discovered by Bluetooth, and BACnet controllers by Who-Is.
  discovery-update-info:
    status: exempt
    comment: A node's address never changes, and a controller is found by its instance.
  docs-data-update: done
  docs-examples: done
  docs-known-limitations: done
  docs-supported-devices: done
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices:
    status: done
    comment: Zones, floors and classifiers get their devices and entities with no reload.
  entity-category: done
  entity-device-class: done
  entity-disabled-by-default: done
  entity-translations: done
  exception-translations:
    status: done
    comment: Where an error names a cause, such as a fault in a file, that placeholder is English.
  icon-translations: done
  reconfiguration-flow:
    status: done
    comment: >-
      Zones, BACnet and classifiers have one. All settings of the building and of a thermal sensor
      are options, and a node's key changes through reauthentication.
  repair-issues: done
  stale-devices:
    status: done
    comment: Each device belongs to an entry or a subentry, and goes with it.

  # Platinum
  async-dependency:
    status: done
    comment: bacpypes3 is asyncio, and numpy does no I/O.
  inject-websession:
    status: exempt
    comment: Nothing makes an HTTP request.
  strict-typing:
    status: exempt
    comment: All our code passes mypy --strict, but bacpypes3 ships no types.
