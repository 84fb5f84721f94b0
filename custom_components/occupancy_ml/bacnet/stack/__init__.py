"""All that needs bacpypes3. Import it only through `hub.async_node_class`."""
