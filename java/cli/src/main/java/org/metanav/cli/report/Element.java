package org.metanav.cli.report;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** An element of SVG or HTML. Whatever is given as text or as a value stays text. */
final class Element {
    /** What XML forbids, and the marks that reverse the text around them. */
    private static final Pattern UNPRINTABLE =
            Pattern.compile("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}]");

    private static final String REPLACEMENT = "\uFFFD";

    private final String name;
    private final Map<String, String> attributes = new LinkedHashMap<>();
    /** Elements and strings. */
    private final List<Object> children = new ArrayList<>();

    Element(String name) {
        this.name = name;
    }

    Element set(String attribute, String value) {
        attributes.put(attribute, value);
        return this;
    }

    Element set(String attribute, double pixels) {
        return set(attribute, number(pixels));
    }

    Element text(String text) {
        children.add(text);
        return this;
    }

    Element append(Element child) {
        children.add(child);
        return this;
    }

    /** Appends a new element, and returns that. */
    Element add(String childName) {
        Element child = new Element(childName);
        children.add(child);
        return child;
    }

    /** To a tenth of a pixel. */
    static String number(double pixels) {
        long tenths = Math.round(pixels * 10);
        return tenths % 10 == 0 ? String.valueOf(tenths / 10) : String.valueOf(tenths / 10.0);
    }

    String markup() {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
            write(xml);
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
        return text.toString();
    }

    private void write(XMLStreamWriter xml) throws XMLStreamException {
        if (children.isEmpty()) {
            xml.writeEmptyElement(name);
        } else {
            xml.writeStartElement(name);
        }
        for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            xml.writeAttribute(attribute.getKey(), printable(attribute.getValue()));
        }
        for (Object child : children) {
            if (child instanceof Element element) {
                element.write(xml);
            } else {
                xml.writeCharacters(printable(child.toString()));
            }
        }
        if (!children.isEmpty()) {
            xml.writeEndElement();
        }
    }

    private static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(REPLACEMENT);
    }
}
