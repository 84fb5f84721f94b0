blueprint:
  name: Thermostat follows In use
  description: >-
    Sets a thermostat to a comfort temperature while an Occupancy ML zone is in use, and to a
    setback temperature while it is not. If the zone is unknown or unavailable, and when Home
    Assistant stops, it picks comfort. A setback below comfort acts only while the thermostat heats,
    and one above it only while it cools. A thermostat that is off stays off.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    in_use:
      name: In use
      description: The zone's In use sensor.
      selector:
        entity:
          filter:
            integration: occupancy_ml
            domain: binary_sensor
            device_class: presence
    thermostat:
      name: Thermostat
      description: One with a single setpoint.
      selector:
        entity:
          filter:
            domain: climate
            supported_features: [climate.ClimateEntityFeature.TARGET_TEMPERATURE]
    comfort:
      name: Comfort temperature
      description: In the unit that Home Assistant shows.
      selector: &temperature
        number:
          min: 5
          max: 95
          step: 0.5
          mode: box
    setback:
      name: Setback temperature
      description: Below comfort for heating, above it for cooling.
      selector: *temperature

mode: restart

variables:
  in_use: !input in_use
  thermostat: !input thermostat
  comfort: !input comfort
  setback: !input setback
  # Radiator valves heat in their automatic mode.
  only_heats: "{{ 'cool' not in (state_attr(thermostat, 'hvac_modes') or []) | join }}"
  is_heating: "{{ is_state(thermostat, 'heat') or (is_state(thermostat, 'auto') and only_heats) }}"
  setback_saves: "{{ is_heating if setback < comfort else is_state(thermostat, 'cool') }}"
  is_stopping: "{{ trigger.id | default == 'shutdown' }}"

triggers:
  - trigger: state
    entity_id: !input in_use
    to:
  # It has changed its mode, or may have missed a change while it was off or out of reach.
  - trigger: state
    entity_id: !input thermostat
    to:
  - trigger: homeassistant
    event: start
  # Home Assistant may stay down.
  - trigger: homeassistant
    event: shutdown
    id: shutdown

conditions:
  # Many thermostats turn on when they are given a temperature.
  - not:
      - condition: state
        entity_id: !input thermostat
        state: ["off", unavailable, unknown]
  # Another mode is left alone, unless it has taken the setback along.
  - "{{ setback_saves or is_state_attr(thermostat, 'temperature', setback) }}"

actions:
  - action: climate.set_temperature
    target:
      entity_id: !input thermostat
    data:
      temperature: >-
        {{ setback if setback_saves and is_state(in_use, 'off') and not is_stopping else comfort }}
